// Races the strategies of ensemble on a user's problems, against plain loops on the CPU.
#pragma once

#include <stratbench/bench/ensemble/pattern.cuh>
#include <stratbench/bench/harness/own_problem.hpp>

namespace stratbench::ensemble {

template <class Problem>
class OwnWorkload : public bench::WorkloadDefaults {
 public:
  using Own = bench::OwnProblem<Job<Problem>, StateOf<Problem>>;

  OwnWorkload(const bench::Point& point, const typename Own::Recipe& recipe) : own_(point, recipe) {
    const Job<Problem>& job = own_.view(bench::Side::host);
    std::vector<StateOf<Problem>> states(job.size());
    std::atomic<size_t> terms = 0;
    bench::parallel_for(job.size(), 8, [&](size_t i) {
      states[i] = reduce_loop::loop_on_host(job[i], [&](const auto& coefficients) {
        terms += job[i].size();
        return reduce_loop::sum_in_order(job[i], coefficients, 0, job[i].size());
      });
    });
    terms_ = static_cast<double>(terms);
    for (const auto& state : states) expected_.push_back(recipe.numbers(state));
    expected_arrays_ = own_.arrays.written(bench::Side::host);
  }

  Job<Problem> job(const Info& strategy) { return own_.view(bench::side_of(strategy)); }
  bench::Work least_work() const { return {terms_, own_.arrays.bytes(), own_.arrays.bytes()}; }
  bool run_returns_whole_answer() const { return expected_arrays_.empty(); }

  template <class Strategy>
  void reset(Strategy&) {
    own_.arrays.restore(bench::side_of(Strategy::info));
  }

  template <class Strategy>
  void poison(Strategy&) {
    found_ = nullptr;
  }

  template <class Strategy>
  void run(Strategy& strategy, cudaStream_t stream) {
    found_ = strategy.run(stream);
  }

  template <class Strategy>
  void check(Strategy&) {
    const bench::Tolerance& tolerance = own_.recipe.tolerance;
    for (size_t i = 0; i < expected_.size(); ++i) {
      tolerance.expect(own_.recipe.numbers(found_[i]), expected_[i], "the answer of problem ", i);
    }
    tolerance.expect(own_.arrays.written(bench::side_of(Strategy::info)), expected_arrays_,
                     "the output arrays");
  }

  template <class Strategy>
  void solve(Strategy& strategy, cudaStream_t stream) {
    reset(strategy);
    run(strategy, stream);
    for (size_t i = 0; i < expected_.size(); ++i) bench::print_row(own_.recipe.numbers(found_[i]));
  }

 private:
  Own own_;
  double terms_ = 0;
  std::vector<std::vector<double>> expected_;
  std::vector<double> expected_arrays_;
  const StateOf<Problem>* found_ = nullptr;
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
    bench::draw_every_axis(study);
    const auto make_all = [make](const bench::Point& point, bench::Arrays& arrays) {
      Job<Problem> job;
      for (size_t i = 0; i < point.count("problems"); ++i) job.push_back(make(point, arrays, i));
      return job;
    };
    bench::race<OwnWorkload<Problem>>(
        study, bench::strategies_to_race(study, Strategies<Problem>{}, yours), bench::everywhere(),
        typename OwnWorkload<Problem>::Own::Recipe{make_all, numbers, tolerance});
  }
}

}  // namespace stratbench::ensemble
