// Races the strategies of solver_loop on a user's problem. An answer is judged by its own error,
// since a long solve on one core would take minutes, and would end in another pass.
#pragma once

#include <stratbench/bench/harness/own_problem.hpp>
#include <stratbench/bench/solver_loop/pattern.cuh>

namespace stratbench::solver_loop {

template <class Problem>
class OwnWorkload : public SolverWorkload<Problem, OwnWorkload<Problem>> {
 public:
  OwnWorkload(const bench::Point& point, const bench::checking::Recipe<Problem, Problem>& recipe)
      : own_(point, recipe) {
    if (error() <= most_error()) {
      throw bench::BadInput(bench::text("the error is ", error(),
                                        " before the solve begins, which is within the limit of ",
                                        most_error(), ", so no answer could fail"));
    }
  }

  Phased<Problem> job(const Info& strategy) { return own_->view(bench::side_of(strategy)); }

  bench::Work least_work() const { return {std::max(units_, 1.0), own_->bytes()}; }

  std::vector<bench::PointCondition> conditions() const { return own_.conditions(); }

  /// A solve may never end on other inputs, so it meets them only if its passes can be limited.
  template <class Strategy>
  std::unique_ptr<bench::StrategyInstance> watched(
      std::unique_ptr<bench::StrategyInstance> instance) {
    return own_.watched(Strategy::info, std::move(instance),
                        bench::detail::kCanLimitPasses<OwnWorkload, Strategy>);
  }

  /// The checker does it, by putting back values whose error is too large.
  template <class Strategy>
  void poison(Strategy&) {}

  template <class Strategy>
  void check(Strategy&) {
    for (bench::checking::Array& array : own_->arrays) {
      if (!Strategy::info.on_cpu() && !array.is_read_only()) array.fetch();
    }
    if (const double found = error(); !(found <= most_error())) {
      throw bench::WrongAnswer(
          bench::text("the error is ", found, ", and the limit is ", most_error()));
    }
    if (units_ == 0) units_ = static_cast<double>(size() * this->found_.passes);
  }

  template <class Strategy>
  void solve(Strategy&, cudaStream_t) {
    std::vector<double> outputs;
    for (bench::checking::Array& array : own_->arrays) {
      const auto& described = array.description();
      for (size_t at = 0; at < array.bytes() && !array.is_read_only();
           at += described.element_bytes) {
        for (const bench::checking::Field& field : described.fields) {
          outputs.push_back(field.number.read(array.on(bench::Side::host) + at + field.offset));
        }
      }
    }
    this->print_solution(outputs.data(), std::min(outputs.size(), size()));
  }

 private:
  size_t size() { return own_->view(bench::Side::host).size(); }
  double error() { return own_->recipe.numbers(own_->view(bench::Side::host)).front(); }
  double most_error() const { return own_->recipe.tolerance.absolute; }

  bench::checking::Checked<bench::checking::UncomparedProblem<Problem, Problem>> own_;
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
    const auto numbers = [=](const Problem& problem) {
      return std::vector<double>{error(problem)};
    };
    bench::add_own_problem<OwnWorkload<Problem>>(
        study, Strategies<Problem>{}, yours,
        bench::checking::Recipe<Problem, Problem>{make, numbers, {0, most_error}});
  }
}

}  // namespace stratbench::solver_loop
