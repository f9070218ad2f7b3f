// What the rows of the price list share. A probe repeats one mechanism, and leaves evidence of it:
//
//   double operations()    how many of `kCounts` one run does
//   void clear()           forgets the evidence
//   Tally evidence()       after one run, equals due() if the work happened
#pragma once

#include <stratbench/core/buffer.hpp>
#include <stratbench/core/device.cuh>
#include <stratbench/core/launch.cuh>
#include <stratbench/core/stream.hpp>

namespace stratbench::overheads {

struct Job {};

using Tally = unsigned long long;

/// The increment is not atomic, so the count is right only if the launches ran in turn.
template <int = 0>
__global__ void count_launch(Tally* tally) {
  ++*tally;
}

/// A probe whose operations each add one to a number on the device.
template <int Operations>
class Counted {
 public:
  static constexpr const char* kCounts = "operations";
  static constexpr int kOperations = Operations;

  [[nodiscard]] double operations() const { return Operations; }
  [[nodiscard]] Tally due() const { return Operations; }
  [[nodiscard]] Tally evidence() const { return tally_.to_vector()[0]; }
  void clear() const { tally_.fill_bytes(0); }

 protected:
  [[nodiscard]] Tally* tally() const { return tally_.data(); }
  void launch_one(cudaStream_t stream) const { launch(count_launch<>, {}, stream, tally()); }

 private:
  DeviceBuffer<Tally> tally_ = DeviceBuffer<Tally>::zeroed(1);
};

}  // namespace stratbench::overheads
