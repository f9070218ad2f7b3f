// How large an error may be, judged by what the job does to each element.
//
// A mask of -1e9, a temperature of 300 and a mean of 0.75 are large, and say nothing. What counts
// is how far an element moves: from one set of inputs to another, and from the value that it
// started as.
#pragma once

#include <stratbench/bench/check/output.hpp>

#include <vector>

namespace stratbench::bench::checking {

/// What is known of one output. Each list of values has an entry for each set of inputs.
struct Evidence {
  std::vector<Elements> answers;
  /// Empty unless it is updated in place.
  std::vector<Elements> starts = {};
  /// The inputs of its own type and length. The job may be a small step from one of those.
  std::vector<std::vector<Elements>> like_inputs = {};
  double input_numbers = 0;
  double input_magnitude = 0;
};

struct Allowance {
  double rounding;  ///< An error of up to this is right.
  double doubt;     ///< Up to this, it may be a poor order of summation, or a value that cancelled.
  double movement;
  /// An error beyond this would be no rounding if the array's other elements did not move further.
  double on_its_own_scale;
};

class Yardstick {
 public:
  Yardstick(const Output& output, Evidence evidence);

  /// For a field that is no integer, and whose right value there is finite.
  [[nodiscard]] Allowance at(size_t index, size_t field, double expected) const;
  /// Whether an error is like the movement itself, and so no matter of precision.
  [[nodiscard]] bool is_plainly_wrong(double error, const Allowance& allowed, size_t index,
                                      size_t field) const;
  /// The size of an ordinary value of that field.
  [[nodiscard]] double typical_magnitude(size_t field) const { return columns_[field].magnitude; }

  /// A few steps of the type itself, which are always allowed.
  static double few_steps(const Number& number, double expected);
  /// The part of an element's movement that rounding may take.
  static double share_of_movement(const Number& number);

 private:
  /// What holds for one field in all elements.
  struct Column {
    /// Large values that recur, such as a mask. They are no measure of anything.
    std::vector<double> markers;
    double magnitude = 0;
    /// How far different values lie apart. It stands in for movement where the inputs cause none.
    double scatter = 0;
    bool follows_inputs = false;
    std::vector<Elements> origins;
    double typical_movement = 0;
  };

  struct Motion {
    double movement;
    double magnitude;
    double net;  ///< What the job adds to it.
  };

  void survey(size_t field);
  void find_origins(size_t field);
  [[nodiscard]] double range_over_inputs(size_t index, size_t field, double& magnitude) const;
  [[nodiscard]] double distance_from(const std::vector<Elements>& origins, size_t index,
                                     const Field& field) const;
  [[nodiscard]] Motion motion(size_t index, size_t field, double expected) const;

  const Output& output_;
  Evidence evidence_;
  size_t length_;
  std::vector<Column> columns_;
  double largest_movement_ = 0;
};

}  // namespace stratbench::bench::checking
