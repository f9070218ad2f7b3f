// A user's problem in a pattern, as a job for the checker.
#pragma once

#include <stratbench/bench/check/checker.hpp>
#include <stratbench/bench/check/pattern_arrays.hpp>
#include <stratbench/bench/harness/errors.hpp>
#include <stratbench/bench/harness/race.cuh>

#include <algorithm>
#include <memory>
#include <optional>
#include <set>
#include <utility>
#include <vector>

namespace stratbench::bench::checking {

/// What a user gives to `race_problem`. A `Value` is checked by its `numbers`.
template <class Problem, class Value>
struct Recipe {
  std::function<Problem(const Point&, Arrays&)> make;
  std::function<std::vector<double>(const Value&)> numbers;
  Tolerance tolerance;
  /// The names of the strategies that the user wrote.
  std::set<std::string> own_strategies = {};
};

/// A user's problem at one point, for one seed. Each pattern derives from it, and adds what its
/// strategies return, and the plain loop on the CPU that is their reference.
template <class Problem, class Value>
class OwnProblem : public Job {
 public:
  using Recipe = checking::Recipe<Problem, Value>;

  OwnProblem(Point point, Recipe its_recipe)
      : recipe(std::move(its_recipe)), point_(std::move(point)) {
    view(Side::host);
    for (Output& output : outputs) {
      if (!recipe.tolerance.is_default())
        output.limit = {recipe.tolerance.relative, recipe.tolerance.absolute};
    }
    line_that_allows = [](const Output& /*output*/, const ErrorLimit& limit) {
      return text("Tolerance{", limit.relative, ", ", limit.absolute, "}");
    };
  }

  const Problem& view(Side side) {
    std::unique_ptr<Problem>& made = side == Side::host ? on_host_ : on_device_;
    Arrays on_that_side(*this, side);
    if (!made) made = std::make_unique<Problem>(recipe.make(point_, on_that_side));
    return *made;
  }

  [[nodiscard]] const Point& point() const { return point_; }
  [[nodiscard]] bool writes_no_array() const {
    return std::all_of(arrays.begin(), arrays.end(), std::mem_fn(&Array::is_read_only));
  }

  Recipe recipe;

 protected:
  /// `returned` gives the numbers of what the last run has returned.
  Output& compare_with(const std::function<void()>& reference,
                       const std::function<std::vector<double>()>& returned) {
    sources.push_back({"a plain loop on the CPU", Side::host, reference, true});
    Output& output = outputs.emplace_front("the answer", returned);
    output.limit = {recipe.tolerance.relative, recipe.tolerance.absolute};
    return output;
  }

 private:
  Point point_;
  std::unique_ptr<Problem> on_host_;
  std::unique_ptr<Problem> on_device_;
};

/// For a pattern that judges an answer by itself. The checker still guards and restores the arrays.
template <class Problem, class Value>
struct UncomparedProblem : OwnProblem<Problem, Value> {
  UncomparedProblem(const Point& point, const checking::Recipe<Problem, Value>& its_recipe)
      : OwnProblem<Problem, Value>(point, its_recipe) {
    this->outputs.clear();
    this->sources.push_back({"nothing", Side::host, [] {}, true});
  }
};

/// Ends a reference that does not converge on other inputs. Its first run is on those that are
/// timed.
class TermLimit {
 public:
  void count(size_t terms) {
    terms_ += static_cast<double>(terms) + 1;
    if (usual_ && terms_ > 4 * *usual_) throw std::runtime_error("it does not converge");
  }
  void restart() {
    if (!usual_ && terms_ > 0) usual_ = terms_;
    terms_ = 0;
  }

 private:
  double terms_ = 0;
  std::optional<double> usual_;
};

/// An `Own`, which is an OwnProblem, under the checker.
template <class Own>
class Checked {
 public:
  Checked(const Point& point, const typename Own::Recipe& recipe)
      : checker_(
            [&](uint64_t seed) {
              Point seeded = point;
              if (seed != 0) seeded.values["seed"] = std::to_string(seed);
              return std::make_shared<Own>(seeded, recipe);
            },
            {0, !recipe.own_strategies.empty()}) {}

  Own& operator*() const { return static_cast<Own&>(checker_.job()); }
  Own* operator->() const { return &**this; }

  [[nodiscard]] std::vector<PointCondition> conditions() const { return checker_.conditions(); }

  [[nodiscard]] std::unique_ptr<StrategyInstance> watched(
      const Info& strategy, std::unique_ptr<StrategyInstance> instance,
      bool may_meet_other_inputs = true) const {
    const bool is_ours = (*this)->recipe.own_strategies.count(strategy.name) == 0;
    return checker_.watch(
        {strategy.name, side_of(strategy), "", "", is_ours || !may_meet_other_inputs},
        std::move(instance));
  }

 private:
  Checker checker_;
};

/// What the workloads share whose answers are compared with a reference. The checker does the rest.
template <class Own>
class ComparedWorkload : public WorkloadDefaults {
 public:
  ComparedWorkload(const Point& point, const typename Own::Recipe& recipe) : own_(point, recipe) {}

  [[nodiscard]] Work least_work() const { return {own_->units, own_->bytes(), own_->bytes()}; }
  [[nodiscard]] bool run_returns_whole_answer() const { return own_->writes_no_array(); }
  [[nodiscard]] std::vector<PointCondition> conditions() const { return own_.conditions(); }

  template <class Strategy>
  std::unique_ptr<StrategyInstance> watched(std::unique_ptr<StrategyInstance> instance) {
    return own_.watched(Strategy::info, std::move(instance));
  }

  template <class Strategy>
  void check(Strategy& /*strategy*/) {}

 protected:
  Checked<Own> own_;
};

}  // namespace stratbench::bench::checking
