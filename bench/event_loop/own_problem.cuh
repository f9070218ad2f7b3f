// Races the strategies of event_loop on a user's problem, against the records that the CPU gives.
#pragma once

#include <stratbench/bench/event_loop/pattern.cuh>
#include <stratbench/bench/harness/own_problem.hpp>

namespace stratbench::event_loop {

template <class Problem>
class OwnSimulation : public bench::checking::OwnProblem<Problem, RecordOf<Problem>> {
  using Record = RecordOf<Problem>;

 public:
  OwnSimulation(const bench::Point& point,
                const bench::checking::Recipe<Problem, Record>& its_recipe)
      : bench::checking::OwnProblem<Problem, Record>(point, its_recipe) {
    this->compare_with([this] { simulate(); }, [this] { return all_numbers(); }).name_element =
        [this](size_t index) {
          const size_t each = this->recipe.numbers(found.front()).size();
          return bench::text("number ", index % each, " of record ", index / each);
        };
  }

  event_loop::Job<Problem> job(const Info& strategy) {
    return {this->view(bench::side_of(strategy)), this->point().count("events"),
            [this](const Record* records, size_t count) {
              found.insert(found.end(), records, records + count);
            }};
  }

  std::vector<Record> found;
  double units = 0;

 private:
  void simulate() {
    found.clear();
    CpuSingle<Problem>(job(CpuSingle<Problem>::info)).run();
    if (units == 0) units = static_cast<double>(found.size());
  }

  [[nodiscard]] std::vector<double> all_numbers() const {
    std::vector<double> all;
    for (const Record& record : found) {
      const std::vector<double> own = this->recipe.numbers(record);
      all.insert(all.end(), own.begin(), own.end());
    }
    return all;
  }
};

template <class Problem>
class OwnWorkload : public bench::checking::ComparedWorkload<OwnSimulation<Problem>> {
 public:
  using bench::checking::ComparedWorkload<OwnSimulation<Problem>>::ComparedWorkload;

  Job<Problem> job(const Info& strategy) { return this->own_->job(strategy); }

  template <class Strategy>
  void reset(Strategy&) {
    this->own_->found.clear();
  }

  /// `reset` does it.
  template <class Strategy>
  void poison(Strategy&) {}

  template <class Strategy>
  void solve(Strategy&, cudaStream_t) {
    for (const auto& record : this->own_->found)
      bench::print_row(this->own_->recipe.numbers(record));
  }
};

/// `make(point, arrays)` returns the problem, and `numbers(record)` what to check of a record.
/// `yours` lists any strategies of your own, which race beside ours, or is a `bench::Only`. It adds
/// the axis `events`.
template <class Make, class Numbers, class Yours = StrategyList<>>
void race_problem(bench::Study& study, Make make, Numbers numbers, bench::Tolerance tolerance = {},
                  Yours yours = {}) {
  using Problem = decltype(bench::made_by(make));
  if constexpr (is_complete<Problem>()) {
    study.add_missing(bench::Axis::count("events", "Most events in a run", 2000, 1, 1e8));
    bench::add_own_problem<OwnWorkload<Problem>>(
        study, Strategies<Problem>{}, yours,
        bench::checking::Recipe<Problem, RecordOf<Problem>>{make, numbers, tolerance});
  }
}

}  // namespace stratbench::event_loop
