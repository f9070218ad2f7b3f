// What an output must hold after every variant, and the words for how it differs.
#pragma once

#include <stratbench/bench/check/array.hpp>

#include <optional>
#include <string>
#include <vector>

namespace stratbench::bench {

struct OutputTolerance {
  double relative;
  double absolute;
};

class Expected {
 public:
  /// `values` are what the reference left in `output`, and `reference` is its name in messages.
  Expected(Array& output, std::vector<char> values, std::string reference,
           const std::optional<OutputTolerance>& tolerance);

  [[nodiscard]] Array& output() const { return *output_; }
  [[nodiscard]] bool is_exactly(const std::vector<char>& found) const { return found == values_; }

  /// Why a variant that did nothing, or anything, would pass. Empty if the check means something.
  [[nodiscard]] std::string why_vacuous() const;

  /// Throws WrongAnswer.
  void check(const std::vector<char>& found) const;

  /// An element, with all its digits.
  [[nodiscard]] std::string shown(const std::vector<char>& values, size_t index) const;

 private:
  [[nodiscard]] double at(const std::vector<char>& values, size_t index) const;
  [[nodiscard]] bool same_bytes(const std::vector<char>& one, const std::vector<char>& other,
                                size_t first, size_t count) const;
  [[nodiscard]] double allowed_error(size_t index) const;
  [[nodiscard]] bool agrees(const std::vector<char>& found, size_t index) const;
  [[nodiscard]] double small_magnitude() const;
  [[nodiscard]] std::string likely_cause(const std::vector<char>& found, size_t index) const;

  Array* output_;
  std::vector<char> values_;
  std::string reference_;
  OutputTolerance tolerance_;
};

}  // namespace stratbench::bench
