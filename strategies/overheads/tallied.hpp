// The evidence of most probes: a number to which each operation adds one.
//
// This file holds no kernel, so that relocatable device code can include it and share none with the
// other probes.
#pragma once

#include <stratbench/core/buffer.hpp>

namespace stratbench::overheads {

struct Job {
  size_t bytes = 0;  ///< For the rows that have a size. With 0, each takes its usual one.
};

using Tally = unsigned long long;

template <int Operations, Memory Kind = Memory::device>
class Tallied {
 public:
  static constexpr const char* kCounts = "operations";
  static constexpr int kOperations = Operations;

  [[nodiscard]] static double operations() { return Operations; }
  [[nodiscard]] static Tally due() { return Operations; }
  [[nodiscard]] Tally evidence() const { return tally_.to_vector()[0]; }
  void clear() const { tally_.fill_bytes(0); }

 protected:
  [[nodiscard]] Tally* tally() const { return tally_.data(); }

 private:
  Buffer<Tally, Kind> tally_ = Buffer<Tally, Kind>::zeroed(1);
};

}  // namespace stratbench::overheads
