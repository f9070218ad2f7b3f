// What one call of a user's set-up has made: the arrays, the answer in them, and code that gives
// it.
#pragma once

#include <stratbench/bench/check/array.hpp>
#include <stratbench/bench/check/output.hpp>

#include <algorithm>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace stratbench::bench::checking {

/// Code whose answer may be taken as the right one.
struct Source {
  std::string name;
  Side side;
  /// Returns when the answer is whole.
  std::function<void()> run;
  bool is_reference = false;
};

/// A race and a pattern each derive from this, to keep what their code needs alive.
struct Job {
  Job() = default;
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;
  virtual ~Job() = default;

  Array& add(Array::Description description) {
    Array& array = arrays.emplace_back(std::move(description), arrays.size());
    if (array.description().role == Array::Role::output) outputs.emplace_back(array);
    return array;
  }

  [[nodiscard]] double bytes() const {
    size_t total = 0;
    for (const Array& array : arrays) total += array.bytes();
    return static_cast<double>(total);
  }

  [[nodiscard]] bool has_constants() const {
    return std::any_of(arrays.begin(), arrays.end(), [](const Array& array) {
      return array.description().role == Array::Role::constant;
    });
  }

  std::deque<Array> arrays;
  std::deque<Output> outputs;
  /// The reference, if there is one, and then the variants that can run here, in their order.
  std::vector<Source> sources;
  /// A loop's state decides when it ends, so its outputs must start as they were declared.
  bool is_loop = false;
  /// For code that returns its answer: copies that of the last run into the outputs on a side.
  std::function<void(Side)> collect = [](Side /*side*/) {};
  /// The line of the user's code that sets an output's limit, for messages.
  std::function<std::string(const Output&, const ErrorLimit&)> line_that_allows;
};

/// Calls the user's set-up. Another seed is to give other inputs of the same sizes.
using MakeJob = std::function<std::shared_ptr<Job>(uint64_t seed)>;

}  // namespace stratbench::bench::checking
