// One part of a job's answer, and which of its bytes count.
#pragma once

#include <stratbench/bench/check/array.hpp>

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace stratbench::bench::checking {

/// An integer in one of the job's arrays.
struct Place {
  Array* array;
  size_t offset;
  Number number;
};

/// The user's own test of an output's copy on the host.
using Test = std::function<bool(const void*)>;

struct Output {
  explicit Output(Array& array);
  /// For what a pattern's strategy returns on the host, which may differ in length.
  Output(std::string its_name, std::function<std::vector<double>()> read_numbers);

  std::string name;
  /// Several only if they are filled through one count. Their elements then belong together.
  std::vector<Array*> arrays;
  std::function<std::vector<double>()> numbers;
  std::optional<ErrorLimit> limit;
  Test test;
  bool is_in_any_order = false;
  std::optional<Place> count;
  /// If not zero, only the first `width` elements of every `pitch` count.
  size_t width = 0;
  size_t pitch = 0;
  /// Names an element in a message, if not by its index.
  std::function<std::string(size_t index)> name_element;

  /// These two follow from the rest, through `lay_out`.
  Fields fields;
  size_t element_bytes = 0;

  void lay_out();
  /// Adds the arrays of another output that has the same count.
  void join(const Output& other);

  /// The elements that count, without padding. Throws WrongAnswer if the count is impossible.
  [[nodiscard]] Elements read(Side side) const;
  /// The same of a whole array's values, which may be those of its start or of an input like it.
  [[nodiscard]] Elements without_padding(Elements whole) const;

  [[nodiscard]] size_t length(const Elements& values) const {
    return values->size() / element_bytes;
  }
  [[nodiscard]] const char* at(const Elements& values, size_t index, const Field& field) const {
    return &(*values)[index * element_bytes + field.offset];
  }
  [[nodiscard]] double value(const Elements& values, size_t index, const Field& field) const {
    return field.number.read(at(values, index, field));
  }
  /// With all its digits.
  [[nodiscard]] std::string shown(const Elements& values, size_t index, const Field& field) const;
  /// Such as "element 7 of y".
  [[nodiscard]] std::string where(size_t index, const Field& field) const;
  /// Whether it is a struct whose fields were not declared, and so is compared byte by byte.
  [[nodiscard]] bool is_opaque() const;
};

}  // namespace stratbench::bench::checking
