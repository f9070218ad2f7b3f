// The failures that belong to the bench side. Those of strategies are in core/error.hpp.
#pragma once

#include <stratbench/core/error.hpp>

#include <cmath>
#include <sstream>
#include <stdexcept>

namespace stratbench::bench {

/// The user's arguments or input are at fault. The program prints the message and exits 2.
class BadInput : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Thrown by a workload's check. The case gets no time.
class WrongAnswer : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The user has said that a variant is not meant for this point.
class NotApplicable : public Unsupported {
 public:
  using Unsupported::Unsupported;
};

template <class... Parts>
std::string text(const Parts&... parts) {
  std::ostringstream whole;
  whole.precision(15);
  (whole << ... << parts);
  return whole.str();
}

template <class Words>
std::string joined(const Words& words, const char* between) {
  std::string list;
  for (const auto& word : words) list += (list.empty() ? "" : between) + std::string(word);
  return list;
}

/// A NaN, which is what poison reads as, is near nothing.
inline bool is_near(double found, double expected, double tolerance) {
  return found == expected || std::abs(found - expected) <= tolerance;
}

/// `what` names the value.
template <class... What>
void expect_near(double found, double expected, double tolerance, const What&... what) {
  if (is_near(found, expected, tolerance)) return;
  throw WrongAnswer(text(what..., " is ", found, ", not ", expected));
}

template <class Found, class Expected, class... What>
void expect_equal(const Found& found, const Expected& expected, const What&... what) {
  if (found == static_cast<Found>(expected)) return;
  throw WrongAnswer(text(what..., " is ", found, ", not ", expected));
}

}  // namespace stratbench::bench
