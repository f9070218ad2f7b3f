// Races the strategies of event_loop on a user's problem, against the records that the CPU gives.
#pragma once

#include <stratbench/bench/event_loop/pattern.cuh>
#include <stratbench/bench/harness/own_problem.hpp>

namespace stratbench::event_loop {

template <class Problem>
class OwnWorkload : public bench::WorkloadDefaults {
  using Record = RecordOf<Problem>;

 public:
  using Own = bench::OwnProblem<Problem, Record>;

  OwnWorkload(const bench::Point& point, const typename Own::Recipe& recipe)
      : own_(point, recipe), most_events_(point.count("events")) {
    CpuSingle<Problem>(job(CpuSingle<Problem>::info)).run();
    expected_ = found_;
    expected_arrays_ = own_.arrays.written(bench::Side::host);
  }

  Job<Problem> job(const Info& strategy) {
    return {own_.view(bench::side_of(strategy)), most_events_,
            [this](const Record* records, size_t count) {
              found_.insert(found_.end(), records, records + count);
            }};
  }

  bench::Work least_work() const {
    return {static_cast<double>(expected_.size()), own_.arrays.bytes(), own_.arrays.bytes()};
  }

  bool run_returns_whole_answer() const { return expected_arrays_.empty(); }

  template <class Strategy>
  void reset(Strategy&) {
    found_.clear();
    own_.arrays.restore(bench::side_of(Strategy::info));
  }

  template <class Strategy>
  void poison(Strategy&) {
    found_.clear();
  }

  template <class Strategy>
  void check(Strategy&) {
    const auto& [make, numbers, tolerance] = own_.recipe;
    bench::expect_equal(found_.size(), expected_.size(), "the number of records");
    for (size_t i = 0; i < found_.size(); ++i) {
      tolerance.expect(numbers(found_[i]), numbers(expected_[i]), "record ", i);
    }
    tolerance.expect(own_.arrays.written(bench::side_of(Strategy::info)), expected_arrays_,
                     "the output arrays");
  }

  template <class Strategy>
  void solve(Strategy& strategy, cudaStream_t stream) {
    reset(strategy);
    strategy.run(stream);
    for (const Record& record : found_) bench::print_row(own_.recipe.numbers(record));
  }

 private:
  Own own_;
  uint64_t most_events_;
  std::vector<Record> found_;
  std::vector<Record> expected_;
  std::vector<double> expected_arrays_;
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
    bench::draw_every_axis(study);
    bench::race<OwnWorkload<Problem>>(
        study, bench::strategies_to_race(study, Strategies<Problem>{}, yours), bench::everywhere(),
        typename OwnWorkload<Problem>::Own::Recipe{make, numbers, tolerance});
  }
}

}  // namespace stratbench::event_loop
