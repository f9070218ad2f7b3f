// What racing a user's problem needs, whichever the pattern: arrays on both sides, and a tolerance.
#pragma once

#include <stratbench/bench/harness/command/numbers.hpp>
#include <stratbench/bench/harness/errors.hpp>
#include <stratbench/bench/harness/mirrored.hpp>
#include <stratbench/bench/harness/study.hpp>

#include <cstdio>
#include <memory>
#include <type_traits>
#include <vector>

namespace stratbench::bench {

/// A value is right if it is within `absolute + relative * |expected|` of the CPU's.
struct Tolerance {
  double relative = 1e-9;
  double absolute = 1e-12;

  [[nodiscard]] double around(double expected) const {
    return absolute + relative * std::abs(expected);
  }

  template <class... What>
  void expect(const std::vector<double>& found, const std::vector<double>& expected,
              const What&... what) const {
    expect_equal(found.size(), expected.size(), "the length of ", what...);
    for (size_t i = 0; i < found.size(); ++i) {
      expect_near(found[i], expected[i], around(expected[i]), "number ", i, " of ", what...);
    }
  }
};

/// Owns a problem's arrays. The function that makes the problem runs once for the host and once for
/// the device. Both get the values of the first time, so every strategy sees the same bytes.
class Arrays {
 public:
  template <class T>
  const T* input(std::vector<T> values) {
    return place<T, false>(std::move(values));
  }

  /// An array that the problem writes. It is restored before every run, and checked afterwards.
  template <class T>
  T* output(std::vector<T> initial) {
    static_assert(std::is_arithmetic_v<T>, "an output is compared number by number");
    return place<T, true>(std::move(initial));
  }

  template <class Make>
  auto view(Side side, const Make& make, const Point& point) {
    side_ = side;
    next_ = 0;
    return make(point, *this);
  }

  void restore(Side side) {
    for (const auto& array : arrays_) array->restore(side);
  }

  /// Makes what a strategy wrote on `side` readable through the host's view of the problem.
  void fetch(Side side) {
    for (const auto& array : arrays_) array->fetch(side);
  }

  /// All outputs, one after another.
  std::vector<double> written(Side side) {
    std::vector<double> numbers;
    fetch(side);
    for (const auto& array : arrays_) array->append_written(numbers);
    return numbers;
  }

  [[nodiscard]] double bytes() const { return bytes_; }

 private:
  struct Array {
    virtual ~Array() = default;
    virtual void restore(Side side) = 0;
    virtual void fetch(Side side) = 0;
    virtual void append_written(std::vector<double>& numbers) = 0;
  };

  template <class T, bool Written>
  struct ArrayOf : Array {
    explicit ArrayOf(std::vector<T> first)
        : initial(Written ? first : std::vector<T>{}), values(std::move(first)) {}

    void restore(Side side) override {
      std::copy(initial.begin(), initial.end(), values.on(Side::host));
      if (Written && side == Side::device) values.upload();
    }

    void fetch(Side side) override {
      if (Written) values.fetch(side);
    }

    void append_written([[maybe_unused]] std::vector<double>& numbers) override {
      if constexpr (Written) {
        numbers.insert(numbers.end(), values.on(Side::host), values.on(Side::host) + values.size());
      }
    }

    std::vector<T> initial;
    Mirrored<T> values;
  };

  template <class T, bool Written>
  T* place(std::vector<T> values) {
    if (next_ == arrays_.size()) {
      bytes_ += static_cast<double>(values.size() * sizeof(T));
      arrays_.push_back(std::make_unique<ArrayOf<T, Written>>(std::move(values)));
    }
    return dynamic_cast<ArrayOf<T, Written>&>(*arrays_[next_++]).values.on(side_);
  }

  Side side_ = Side::host;
  size_t next_ = 0;
  double bytes_ = 0;
  std::vector<std::unique_ptr<Array>> arrays_;
};

template <class Make>
using ProblemOf = std::invoke_result_t<Make, const Point&, Arrays&>;

/// For decltype. nvcc would spell out ProblemOf in a kernel's name, and fail if `Make` is a lambda.
template <class Make, class... More>
auto made_by(Make make, More... more)
    -> decltype(make(std::declval<const Point&>(), std::declval<Arrays&>(), more...));

/// A user's problem at one point, with the numbers by which a `Value` of it is checked.
template <class Problem, class Value>
class OwnProblem {
 public:
  struct Recipe {
    std::function<Problem(const Point&, Arrays&)> make;
    std::function<std::vector<double>(const Value&)> numbers;
    Tolerance tolerance;
  };

  OwnProblem(const Point& point, const Recipe& the_recipe)
      : recipe(the_recipe), point_(point), on_host_(arrays.view(Side::host, recipe.make, point)) {}

  const Problem& view(Side side) {
    if (side == Side::host) return on_host_;
    if (!on_device_) on_device_ = std::make_unique<Problem>(arrays.view(side, recipe.make, point_));
    return *on_device_;
  }

  Recipe recipe;
  Arrays arrays;

 private:
  Point point_;
  Problem on_host_;
  std::unique_ptr<Problem> on_device_;
};

/// In place of a list of your own strategies: builds these and no others, which is quicker.
template <class... Strategies>
struct Only {};

template <class... Ours, class... Yours>
StrategyList<Ours..., Yours...> strategies_to_race(Study& /*study*/, StrategyList<Ours...> /*ours*/,
                                                   StrategyList<Yours...> /*yours*/) {
  return {};
}

/// Takes the settings that none of these strategies accepts out of the study's tuning.
inline void keep_tuning_for(Study& study, const std::vector<Info>& strategies) {
  std::string kept;
  for (const std::string& assignment : split(study.tuning, ' ')) {
    const std::vector<std::string> sides = split(assignment, '=');
    for (const std::string& value : split(sides.back(), ',')) {
      const auto accepts = [&](const Info& each) {
        return each.knob.name != nullptr && sides.front() == each.knob.name &&
               each.knob.accepts(std::llround(parse_number(value)));
      };
      if (std::any_of(strategies.begin(), strategies.end(), accepts)) {
        kept += text(sides.front(), "=", value, " ");
      }
    }
  }
  study.tuning = kept;
}

/// If the list lacks the study's baseline, its first strategy takes that part.
template <class Ours, class First, class... Rest>
StrategyList<First, Rest...> strategies_to_race(Study& study, Ours /*ours*/,
                                                Only<First, Rest...> /*only*/) {
  if (!(... || (study.baseline == Rest::info.name))) study.baseline = First::info.name;
  keep_tuning_for(study, {First::info, Rest::info...});
  return {};
}

inline void print_row(const std::vector<double>& numbers) {
  for (size_t i = 0; i < numbers.size(); ++i) std::printf(i == 0 ? "%.17g" : ",%.17g", numbers[i]);
  std::puts("");
}

/// Unless the study declares its own figures, time is drawn along each numeric axis.
inline void draw_every_axis(Study& study) {
  if (!study.figures.empty()) return;
  for (const Axis& axis : study.axes) {
    if (axis.is_numeric()) study.figures.push_back(Figure::time(axis.name));
  }
}

}  // namespace stratbench::bench
