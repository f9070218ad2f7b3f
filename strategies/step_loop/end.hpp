// When a loop of steps ends. ladder.cuh has the ways to drive such a loop.
#pragma once

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <type_traits>

namespace stratbench::step_loop {

inline constexpr size_t kMostSteps = 100'000;

struct End {
  enum class Rule : std::uint8_t { count, until_set, until_cleared, while_set };

  Rule rule;
  /// The count, or with a flag the most that are allowed.
  size_t steps;
  void* flag = nullptr;  ///< On the device.
  size_t flag_bytes = 0;

  template <class Flag>
  static End by_flag(Rule rule, Flag* flag, size_t most_steps) {
    static_assert(std::is_integral_v<Flag> && sizeof(Flag) <= 8,
                  "the flag is an integer or a bool");
    return {rule, most_steps, flag, sizeof(Flag)};
  }
};

/// Just that many steps.
inline End times(size_t steps) { return {End::Rule::count, steps}; }

/// The flag starts as 0, and a step sets it to end the loop.
template <class Flag>
End until_set(Flag* done, size_t most_steps = kMostSteps) {
  return End::by_flag(End::Rule::until_set, done, most_steps);
}

/// The flag starts as 1, and a step clears it to end the loop.
template <class Flag>
End until_cleared(Flag* running, size_t most_steps = kMostSteps) {
  return End::by_flag(End::Rule::until_cleared, running, most_steps);
}

/// The flag is cleared before every step, and a step sets it to ask for another.
template <class Flag>
End while_set(Flag* changed, size_t most_steps = kMostSteps) {
  return End::by_flag(End::Rule::while_set, changed, most_steps);
}

class TooManySteps : public std::runtime_error {
 public:
  explicit TooManySteps(size_t most_steps)
      : std::runtime_error("the flag has not ended the loop after " + std::to_string(most_steps) +
                           " steps") {}
};

}  // namespace stratbench::step_loop
