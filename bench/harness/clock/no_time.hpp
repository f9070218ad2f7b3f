// Why a case has no time: a key for programs, and a cause for people.
#pragma once

#include <cstdint>
#include <string>

namespace stratbench::bench {

/// docs/result-format.md says what each means. Those from `unsupported` on are skips.
enum class Reason : std::uint8_t {
  wrong_answer,
  error,
  crash,
  hang,
  unsupported,
  not_applicable,
  disagrees,
  too_large,
  out_of_memory,
  far_behind,
  slower_setting,
};

struct NoTime {
  Reason reason;
  std::string cause;

  [[nodiscard]] bool is_failure() const { return reason < Reason::unsupported; }
  [[nodiscard]] const char* key() const;
  [[nodiscard]] std::string message() const;

  /// The key, a space and the cause. In this form it outlives a process that has died.
  [[nodiscard]] std::string record() const { return key() + (" " + cause); }
  /// Throws BadInput.
  static NoTime from_record(const std::string& record);
};

}  // namespace stratbench::bench
