// Races the strategies of solver_loop on a user's problem. An answer is judged by its own error,
// since a long solve on one core would take minutes, and would end in another pass.
#pragma once

#include <stratbench/bench/harness/own_problem.hpp>
#include <stratbench/bench/solver_loop/pattern.cuh>

namespace stratbench::solver_loop {

template <class Problem>
class OwnWorkload : public SolverWorkload<Problem, OwnWorkload<Problem>> {
 public:
  using Own = bench::OwnProblem<Problem, Problem>;

  OwnWorkload(const bench::Point& point, const typename Own::Recipe& recipe) : own_(point, recipe) {
    if (error() <= most_error()) {
      throw bench::BadInput(bench::text("the error is ", error(),
                                        " before the solve begins, which is within the limit of ",
                                        most_error(), ", so no answer could fail"));
    }
  }

  Phased<Problem> job(const Info& strategy) { return own_.view(bench::side_of(strategy)); }

  bench::Work least_work() const { return {std::max(units_, 1.0), own_.arrays.bytes()}; }

  template <class Strategy>
  void reset(Strategy&) {
    own_.arrays.restore(bench::side_of(Strategy::info));
  }

  /// `reset` does it, by putting back values whose error is too large.
  template <class Strategy>
  void poison(Strategy&) {}

  template <class Strategy>
  void check(Strategy&) {
    own_.arrays.fetch(bench::side_of(Strategy::info));
    if (const double found = error(); !(found <= most_error())) {
      throw bench::WrongAnswer(bench::text("the error is ", found, " after ", this->found_.passes,
                                           " passes, and the limit is ", most_error()));
    }
    if (units_ == 0)
      units_ = static_cast<double>(size()) * std::max<uint64_t>(this->found_.passes, 1);
  }

  template <class Strategy>
  void solve(Strategy& strategy, cudaStream_t stream) {
    reset(strategy);
    this->run(strategy, stream);
    check(strategy);
    const std::vector<double> outputs = own_.arrays.written(bench::Side::host);
    this->print_solution(outputs.data(), std::min(outputs.size(), size()));
  }

 private:
  size_t size() { return own_.view(bench::Side::host).size(); }
  double error() { return own_.recipe.numbers(own_.view(bench::Side::host)).front(); }
  double most_error() const { return own_.recipe.tolerance.absolute; }

  Own own_;
  double units_ = 0;
};

/// `make(point, arrays)` returns the problem. `error(problem)` runs on the host, and says from the
/// arrays how far they are from the solution, as a true residual does. `solve` prints the first
/// output. `yours` lists any strategies of your own, which race beside ours, or is a `bench::Only`.
template <class Make, class Error, class Yours = StrategyList<>>
void race_problem(bench::Study& study, Make make, Error error, double most_error,
                  Yours yours = {}) {
  using Problem = decltype(bench::made_by(make));
  if constexpr (is_complete<Problem>()) {
    bench::draw_every_axis(study);
    const auto numbers = [=](const Problem& problem) {
      return std::vector<double>{error(problem)};
    };
    bench::race<OwnWorkload<Problem>>(
        study, bench::strategies_to_race(study, Strategies<Problem>{}, yours), bench::everywhere(),
        typename OwnWorkload<Problem>::Own::Recipe{make, numbers, {0, most_error}});
  }
}

}  // namespace stratbench::solver_loop
