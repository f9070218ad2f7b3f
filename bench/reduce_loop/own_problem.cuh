// Races the strategies of reduce_loop on a user's problem, against a plain loop on the CPU.
#pragma once

#include <stratbench/bench/harness/own_problem.hpp>
#include <stratbench/bench/reduce_loop/pattern.cuh>

namespace stratbench::reduce_loop {

template <class Problem>
class OwnLoop : public bench::checking::OwnProblem<Problem, StateOf<Problem>> {
 public:
  OwnLoop(const bench::Point& point,
          const bench::checking::Recipe<Problem, StateOf<Problem>>& its_recipe)
      : bench::checking::OwnProblem<Problem, StateOf<Problem>>(point, its_recipe) {
    this->compare_with([this] { loop(); }, [this] { return this->recipe.numbers(found); });
  }

  StateOf<Problem> found{};
  double units = 0;

 private:
  void loop() {
    const Problem& problem = this->view(bench::Side::host);
    double terms = 0;
    limit_.restart();
    found = loop_on_host(problem, [&](const auto& coefficients) {
      limit_.count(problem.size());
      terms += static_cast<double>(problem.size());
      return sum_in_order(problem, coefficients, 0, problem.size());
    });
    if (units == 0) units = terms;
  }

  bench::checking::TermLimit limit_;
};

template <class Problem>
class OwnWorkload : public bench::checking::ComparedWorkload<OwnLoop<Problem>> {
 public:
  using bench::checking::ComparedWorkload<OwnLoop<Problem>>::ComparedWorkload;

  Problem job(const Info& strategy) { return this->own_->view(bench::side_of(strategy)); }

  template <class Strategy>
  void poison(Strategy&) {
    bench::poison_host(&found_, sizeof found_);
  }

  template <class Strategy>
  void run(Strategy& strategy, cudaStream_t stream) {
    found_ = strategy.run(stream);
  }

  template <class Strategy>
  void solve(Strategy&, cudaStream_t) {
    bench::print_row(this->own_->recipe.numbers(found_));
  }

 private:
  StateOf<Problem>& found_ = this->own_->found;
};

/// `make(point, arrays)` returns the problem, and `numbers(state)` what to check of its last state.
/// `yours` lists any strategies of your own, which race beside ours, or is a `bench::Only`.
template <class Make, class Numbers, class Yours = StrategyList<>>
void race_problem(bench::Study& study, Make make, Numbers numbers, bench::Tolerance tolerance = {},
                  Yours yours = {}) {
  using Problem = decltype(bench::made_by(make));
  if constexpr (is_complete<Problem>()) {
    using Ours =
        std::conditional_t<kAddsIntoBins<Problem>, StrategiesForBins<Problem>, Strategies<Problem>>;
    if constexpr (kAddsIntoBins<Problem>) {
      study.baseline = "global_atomics";
      study.tuning += " copies=1,8,32";
      bench::keep_tuning_for(study, {GlobalAtomics<Problem>::info, SharedBins<Problem>::info});
    }
    bench::add_own_problem<OwnWorkload<Problem>>(
        study, Ours{}, yours,
        bench::checking::Recipe<Problem, StateOf<Problem>>{make, numbers, tolerance});
  }
}

}  // namespace stratbench::reduce_loop
