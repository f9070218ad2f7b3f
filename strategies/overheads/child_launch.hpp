// A launch from a kernel (dynamic parallelism): a parent thread launches children in turn.
//
// The kernels are in child_launch.cu, which is compiled as relocatable device code and linked
// apart.
#pragma once

#include <stratbench/core/buffer.hpp>
#include <stratbench/core/strategy.hpp>

namespace stratbench::overheads {

struct Job;

class ChildLaunch {
  static constexpr int kChildren = 256;

 public:
  static constexpr Info info{"child_launch", "A kernel launched by a kernel, behind others",
                             needs::dynamic_parallelism};
  static constexpr const char* kCounts = "operations";

  explicit ChildLaunch(const Job& /*job*/) {}

  void run(cudaStream_t stream);

  [[nodiscard]] static double operations() { return kChildren; }
  [[nodiscard]] static unsigned due() { return kChildren; }
  [[nodiscard]] unsigned evidence() const { return tally_.to_vector()[0]; }
  void clear() const { tally_.fill_bytes(0); }

 private:
  DeviceBuffer<unsigned> tally_ = DeviceBuffer<unsigned>::zeroed(1);
};

}  // namespace stratbench::overheads
