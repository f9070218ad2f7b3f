// The arrays of a user's problem in a pattern, and how closely its answers must agree.
#pragma once

#include <stratbench/bench/check/job.hpp>

#include <cmath>
#include <string>
#include <utility>
#include <vector>

namespace stratbench::bench {

/// A value is right if it is within `absolute + relative * |expected|` of the CPU's. If it is left
/// as it is, output arrays are judged by how far the job moves them, as in a race.
struct Tolerance {
  double relative = 1e-9;
  double absolute = 1e-12;

  [[nodiscard]] double around(double expected) const {
    return absolute + relative * std::abs(expected);
  }
  [[nodiscard]] bool is_default() const {
    return relative == Tolerance{}.relative && absolute == Tolerance{}.absolute;
  }
};

/// The function that makes the problem runs once for the host and once for the device. Both get the
/// values of the first time, so every strategy sees the same bytes.
class Arrays {
 public:
  Arrays(checking::Job& job, Side side) : job_(job), side_(side) {}

  /// No strategy may change it, or keep anything made from it.
  template <class T>
  const T* input(const std::vector<T>& values, const char* name = "", int line = __builtin_LINE()) {
    return place(checking::Array::Role::input, values, name, line);
  }

  /// An input that is the same in every run. A strategy may prepare from it.
  template <class T>
  const T* constant(const std::vector<T>& values, const char* name = "",
                    int line = __builtin_LINE()) {
    return place(checking::Array::Role::constant, values, name, line);
  }

  /// An array that the problem writes. It is restored before every run, and checked afterwards.
  template <class T>
  T* output(const std::vector<T>& initial, const char* name = "", int line = __builtin_LINE()) {
    return place(checking::Array::Role::output, initial, name, line);
  }

 private:
  template <class T>
  T* place(checking::Array::Role role, const std::vector<T>& values, const char* name, int line) {
    if (next_ == job_.arrays.size()) {
      job_.add({role, checking::name_or_line(name, line), values.size(), sizeof(T),
                checking::fields_of<T>(), values.data()});
    }
    return reinterpret_cast<T*>(job_.arrays[next_++].on(side_));
  }

  checking::Job& job_;
  Side side_;
  size_t next_ = 0;
};

}  // namespace stratbench::bench
