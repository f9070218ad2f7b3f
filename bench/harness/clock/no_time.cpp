#include <stratbench/bench/harness/clock/no_time.hpp>
#include <stratbench/bench/harness/errors.hpp>

#include <algorithm>
#include <array>

namespace stratbench::bench {
namespace {

constexpr std::array kReasonKeys = {"wrong_answer",  "error",          "crash",         "hang",
                                    "unsupported",   "not_applicable", "disagrees",     "too_large",
                                    "out_of_memory", "far_behind",     "slower_setting"};

}  // namespace

const char* NoTime::key() const { return kReasonKeys.at(static_cast<size_t>(reason)); }

std::string NoTime::message() const { return (is_failure() ? "failed: " : "skipped: ") + cause; }

NoTime NoTime::from_record(const std::string& record) {
  const std::string key = record.substr(0, record.find(' '));
  const auto* const found = std::find(kReasonKeys.begin(), kReasonKeys.end(), key);
  if (found == kReasonKeys.end()) throw BadInput(text("'", key, "' is no reason"));
  return {static_cast<Reason>(found - kReasonKeys.begin()),
          record.substr(std::min(key.size() + 1, record.size()))};
}

}  // namespace stratbench::bench
