// Where in the program a call was made.
//
// Finding that out costs more than most calls do, so it is done ever more seldom for each call that
// looks like an earlier one. The diagnosis does not time the passes in which it was done.
#pragma once

#include <stratbench/bench/trace/recorder.hpp>

#include <array>
#include <atomic>
#include <unordered_map>

namespace stratbench::trace {

class Sites {
 public:
  explicit Sites(Recorder& recorder);

  /// `what` stands for the function and its kernel. Returns the number of the site's note, or 0.
  uint32_t of_call(uint64_t what);

 private:
  Recorder& recorder_;
  std::array<std::atomic<uint32_t>, 1U << 16U> times_seen_{};
  std::mutex mutex_;
  std::unordered_map<std::string, uint32_t> numbers_;
};

}  // namespace stratbench::trace
