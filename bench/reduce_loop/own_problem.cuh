// Races the strategies of reduce_loop on a user's problem, against a plain loop on the CPU.
#pragma once

#include <stratbench/bench/harness/own_problem.hpp>
#include <stratbench/bench/reduce_loop/pattern.cuh>

namespace stratbench::reduce_loop {

template <class Problem>
class OwnWorkload : public bench::WorkloadDefaults {
 public:
  using Own = bench::OwnProblem<Problem, StateOf<Problem>>;

  OwnWorkload(const bench::Point& point, const typename Own::Recipe& recipe) : own_(point, recipe) {
    const Problem& problem = own_.view(bench::Side::host);
    expected_ = recipe.numbers(loop_on_host(problem, [&](const auto& coefficients) {
      terms_ += static_cast<double>(problem.size());
      return sum_in_order(problem, coefficients, 0, problem.size());
    }));
    expected_arrays_ = own_.arrays.written(bench::Side::host);
  }

  Problem job(const Info& strategy) { return own_.view(bench::side_of(strategy)); }
  bench::Work least_work() const { return {terms_, own_.arrays.bytes(), own_.arrays.bytes()}; }

  bool run_returns_whole_answer() const { return expected_arrays_.empty(); }

  template <class Strategy>
  void reset(Strategy&) {
    own_.arrays.restore(bench::side_of(Strategy::info));
  }

  template <class Strategy>
  void poison(Strategy&) {
    bench::poison_host(&found_, sizeof found_);
  }

  template <class Strategy>
  void run(Strategy& strategy, cudaStream_t stream) {
    found_ = strategy.run(stream);
  }

  template <class Strategy>
  void check(Strategy&) {
    const bench::Tolerance& tolerance = own_.recipe.tolerance;
    tolerance.expect(own_.recipe.numbers(found_), expected_, "the answer");
    tolerance.expect(own_.arrays.written(bench::side_of(Strategy::info)), expected_arrays_,
                     "the output arrays");
  }

  template <class Strategy>
  void solve(Strategy& strategy, cudaStream_t stream) {
    reset(strategy);
    bench::print_row(own_.recipe.numbers(strategy.run(stream)));
  }

 private:
  Own own_;
  double terms_ = 0;
  std::vector<double> expected_;
  std::vector<double> expected_arrays_;
  StateOf<Problem> found_{};
};

/// `make(point, arrays)` returns the problem, and `numbers(state)` what to check of its last state.
/// `yours` lists any strategies of your own, which race beside ours, or is a `bench::Only`.
template <class Make, class Numbers, class Yours = StrategyList<>>
void race_problem(bench::Study& study, Make make, Numbers numbers, bench::Tolerance tolerance = {},
                  Yours yours = {}) {
  using Problem = decltype(bench::made_by(make));
  if constexpr (is_complete<Problem>()) {
    bench::draw_every_axis(study);
    using Ours =
        std::conditional_t<kAddsIntoBins<Problem>, StrategiesForBins<Problem>, Strategies<Problem>>;
    if constexpr (kAddsIntoBins<Problem>) {
      study.baseline = "global_atomics";
      study.tuning += " copies=1,8,32";
      bench::keep_tuning_for(study, {GlobalAtomics<Problem>::info, SharedBins<Problem>::info});
    }
    bench::race<OwnWorkload<Problem>>(
        study, bench::strategies_to_race(study, Ours{}, yours), bench::everywhere(),
        typename OwnWorkload<Problem>::Own::Recipe{make, numbers, tolerance});
  }
}

}  // namespace stratbench::reduce_loop
