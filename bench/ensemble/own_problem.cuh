// Races the strategies of ensemble on a user's problems, against plain loops on the CPU.
#pragma once

#include <stratbench/bench/ensemble/pattern.cuh>
#include <stratbench/bench/harness/own_problem.hpp>

namespace stratbench::ensemble {

template <class Problem>
class OwnLoops : public bench::checking::OwnProblem<Job<Problem>, StateOf<Problem>> {
 public:
  OwnLoops(const bench::Point& point,
           const bench::checking::Recipe<Job<Problem>, StateOf<Problem>>& its_recipe)
      : bench::checking::OwnProblem<Job<Problem>, StateOf<Problem>>(point, its_recipe),
        states_(point.count("problems")),
        limits_(states_.size()) {
    this->compare_with([this] { loop(); }, [this] { return all_numbers(); }).name_element =
        [this](size_t index) {
          const size_t each = this->recipe.numbers(states_.front()).size();
          return bench::text("number ", index % each, " of the answer of problem ", index / each);
        };
  }

  [[nodiscard]] size_t problems() const { return states_.size(); }

  const StateOf<Problem>* found = nullptr;
  double units = 0;

 private:
  void loop() {
    const Job<Problem>& job = this->view(bench::Side::host);
    std::atomic<size_t> terms = 0;
    bench::parallel_for(job.size(), 8, [&](size_t i) {
      limits_[i].restart();
      states_[i] = reduce_loop::loop_on_host(job[i], [&](const auto& coefficients) {
        limits_[i].count(job[i].size());
        terms += job[i].size();
        return reduce_loop::sum_in_order(job[i], coefficients, 0, job[i].size());
      });
    });
    if (units == 0) units = static_cast<double>(terms);
    found = states_.data();
  }

  [[nodiscard]] std::vector<double> all_numbers() const {
    std::vector<double> all;
    for (size_t i = 0; i < problems() && found != nullptr; ++i) {
      const std::vector<double> own = this->recipe.numbers(found[i]);
      all.insert(all.end(), own.begin(), own.end());
    }
    return all;
  }

  std::vector<StateOf<Problem>> states_;
  std::vector<bench::checking::TermLimit> limits_;
};

template <class Problem>
class OwnWorkload : public bench::checking::ComparedWorkload<OwnLoops<Problem>> {
 public:
  using bench::checking::ComparedWorkload<OwnLoops<Problem>>::ComparedWorkload;

  Job<Problem> job(const Info& strategy) { return loops_.view(bench::side_of(strategy)); }

  template <class Strategy>
  void poison(Strategy&) {
    loops_.found = nullptr;
  }

  template <class Strategy>
  void run(Strategy& strategy, cudaStream_t stream) {
    loops_.found = strategy.run(stream);
  }

  template <class Strategy>
  void solve(Strategy&, cudaStream_t) {
    for (size_t i = 0; i < loops_.problems(); ++i)
      bench::print_row(loops_.recipe.numbers(loops_.found[i]));
  }

 private:
  OwnLoops<Problem>& loops_ = *this->own_;
};

/// `make(point, arrays, i)` returns problem number i, and `numbers(state)` what to check of its
/// last state. `yours` lists any strategies of your own, which race beside ours, or is a
/// `bench::Only`. It adds the axis `problems`.
template <class Make, class Numbers, class Yours = StrategyList<>>
void race_problem(bench::Study& study, Make make, Numbers numbers, bench::Tolerance tolerance = {},
                  Yours yours = {}) {
  using Problem = decltype(bench::made_by(make, size_t{}));
  static_assert(!reduce_loop::kAddsIntoBins<Problem>, "an ensemble needs term, and not add_term");
  if constexpr (reduce_loop::is_complete<Problem>()) {
    study.add_missing(problems_axis());
    const auto make_all = [make](const bench::Point& point, bench::Arrays& arrays) {
      Job<Problem> job;
      for (size_t i = 0; i < point.count("problems"); ++i) job.push_back(make(point, arrays, i));
      return job;
    };
    bench::add_own_problem<OwnWorkload<Problem>>(
        study, Strategies<Problem>{}, yours,
        bench::checking::Recipe<Job<Problem>, StateOf<Problem>>{make_all, numbers, tolerance});
  }
}

}  // namespace stratbench::ensemble
