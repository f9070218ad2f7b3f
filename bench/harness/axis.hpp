// The axes of a study, and a point: one value for each.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace stratbench::bench {

struct Axis {
  enum class Kind : std::uint8_t {
    count,
    real,
    choice,
    label,  ///< A whole number that is no size, so nothing lies between two values.
  };
  enum class Use : std::uint8_t {
    always,
    optional,    ///< In a row's name only when off its preset, so adding one renames no row.
    solve_only,  ///< Changes what `solve` prints; cannot be raced.
  };

  std::string name;
  std::string help;
  Kind kind = Kind::count;
  std::string preset;
  double least = 0;
  double most = 0;
  std::vector<std::string> choices;  ///< If any, the only values allowed.
  std::string unit;
  Use use = Use::always;
  double multiple = 1;  ///< Of a count: it takes only multiples of this.
  bool is_additive = false;
  bool is_from_harness = false;  ///< Whether the harness added it, and so gives it its meaning.

  static Axis count(std::string name, std::string help, double preset, double least, double most);
  static Axis real(std::string name, std::string help, double preset, double least, double most);
  /// The first choice is the preset.
  static Axis choice(std::string name, std::string help, std::vector<std::string> choices);
  static Axis precision();
  /// For a study that draws random numbers. Read it with `Point::seed`.
  static Axis seed();

  [[nodiscard]] Axis in(std::string new_unit) const;
  [[nodiscard]] Axis only(std::vector<std::string> values) const;
  [[nodiscard]] Axis optional() const;
  /// Says that a time is a fixed cost plus a cost for each step along it, so that `advise` may
  /// estimate beyond the measured values. If 0 means "as many as it takes", a counter of the same
  /// name says how many that was.
  [[nodiscard]] Axis additive() const;
  [[nodiscard]] Axis solve_only() const;

  [[nodiscard]] bool is_numeric() const { return kind == Kind::count || kind == Kind::real; }

  /// The value as a row name spells it. Throws BadInput if the axis does not allow it.
  [[nodiscard]] std::string canonical(const std::string& typed) const;
};

/// The file given with --input.
struct Input {
  std::string path;
  std::string contents;
};

struct Point {
  std::map<std::string, std::string> values;
  std::string label;  ///< The end of a row's name: "/sites:100".
  std::shared_ptr<const Input> input;
  bool solving = false;
  /// For an odd size, which is checked and not timed: the measured point that it was derived from.
  std::shared_ptr<const Point> measured = {};
  /// Whether that odd size lies among the measured ones, and not far below them.
  bool is_within_range = false;
  /// Whether an earlier process has checked its cases in full.
  bool is_timed_again = false;

  [[nodiscard]] double number(const std::string& axis) const;
  [[nodiscard]] size_t count(const std::string& axis) const {
    return static_cast<size_t>(number(axis));
  }
  [[nodiscard]] bool is(const std::string& axis, const std::string& value) const {
    return values.at(axis) == value;
  }
  /// The seed for one use of random numbers. Each use has its own small `usual` seed.
  [[nodiscard]] uint64_t seed(uint64_t usual) const;
};

}  // namespace stratbench::bench
