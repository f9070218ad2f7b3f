// Compares what a run left in one output with the right values, and says how they differ.
#pragma once

#include <stratbench/bench/check/yardstick.hpp>

#include <cstdint>
#include <memory>
#include <string>

namespace stratbench::bench::checking {

enum class Band : std::uint8_t {
  rounding,
  doubtful,  ///< Too large for rounding, and too small to be plainly wrong.
  wrong,
};

struct Difference {
  Band band = Band::rounding;
  double largest_error = 0;
  /// A limit that would allow every error.
  ErrorLimit needed = {0, 0};
  /// Unless it is rounding: the first error and the worst, and the likely cause.
  std::string message = {};
};

class Comparison {
 public:
  /// `source` is who gave the right values, as messages name it.
  Comparison(const Output& output, Evidence evidence, std::string source);

  /// `start` is what the output held before the run, if that is known. With `is_hasty`, only the
  /// band is worked out, and only as far as the first wrong element.
  [[nodiscard]] Difference between(Elements found, Elements right, const Elements& start = nullptr,
                                   bool is_hasty = false) const;

 private:
  struct Spot;
  struct Tally;

  [[nodiscard]] Spot judge(const char* found, const Elements& right, size_t index,
                           size_t field) const;
  [[nodiscard]] Tally tally(const Elements& found, const Elements& right, bool is_hasty) const;
  [[nodiscard]] Elements aligned(const Elements& found, const Elements& right) const;
  [[nodiscard]] std::string in_words(const Tally& tally, const Elements& found,
                                     const Elements& right, const Elements& start) const;

  const Output& output_;
  Evidence evidence_;
  std::string source_;
  /// Most answers are right to the last bit, and need none.
  mutable std::shared_ptr<const Yardstick> yardstick_;
};

/// Whether the two differ somewhere by more than the last bits of their type, and than `noise`
/// times the value.
bool differ_clearly(const Output& output, const Elements& one, const Elements& other, double noise);

}  // namespace stratbench::bench::checking
