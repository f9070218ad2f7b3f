// What the GPU strategies of nested_loop own: the table, and a mapped place for the integrals.
#pragma once

#include <stratbench/core/buffer.hpp>
#include <stratbench/core/kernel_use.cuh>
#include <stratbench/core/launch.cuh>
#include <stratbench/core/stream.hpp>
#include <stratbench/nested_loop/job.cuh>

namespace stratbench::nested_loop {

inline constexpr Knob kLoopKnob = block_knob(32);

struct Arrays {
  int n;
  Coefficients* table;
  Node* nodes;
  Integrals* integrals;
};

class Workspace {
 public:
  void rebind(const Job& job) {
    require_same_sizes(job.n == arrays_.n);
    arrays_.nodes = job.nodes;
  }

 protected:
  Workspace(const Job& job, int block)
      : loop_{static_cast<int>(ceil_div(job.n, kLoopKnob.checked(block))), block},
        table_(job.n),
        arrays_{job.n, table_.data(), job.nodes, integrals_.data()} {}

  Integrals collect(cudaStream_t stream) const {
    wait(stream);
    return std::exchange(integrals_[0], Integrals{});
  }

  Shape loop_;  ///< A thread for each iteration.
  DeviceBuffer<Coefficients> table_;
  PinnedBuffer<Integrals> integrals_ = PinnedBuffer<Integrals>::zeroed(1);
  Arrays arrays_;
};

}  // namespace stratbench::nested_loop
