// host_prologue: the once-only parts run on the host, and only the loop is a kernel.
//
// Serial code belongs on the CPU. The price is a copy each way.
//
// It pays when the once-only parts cannot be made parallel, and their data is small.
#pragma once

#include <stratbench/nested_loop/split_kernels.cuh>

namespace stratbench::nested_loop {

class HostPrologue : public Workspace {
 public:
  static constexpr Info info{"host_prologue", "A kernel for the loop, with the rest on the host",
                             needs::nothing, gives_up::nothing, kLoopKnob};

  explicit HostPrologue(const Job& job, int block = info.knob.preset)
      : Workspace(job, block), host_table_(job.n), host_nodes_(job.n) {}

  Integrals run(cudaStream_t stream) {
    tabulate(host_table_.data(), arrays_.n);
    copy_async(arrays_.table, host_table_.data(), arrays_.n, stream);
    launch(loop<>, loop_, stream, arrays_);
    copy_async(host_nodes_.data(), arrays_.nodes, arrays_.n, stream);
    wait(stream);
    return add_up(host_nodes_.data(), arrays_.n);
  }

  [[nodiscard]] static auto loop_kernel() { return loop<>; }

 private:
  PinnedBuffer<Coefficients> host_table_;
  PinnedBuffer<Node> host_nodes_;
};

}  // namespace stratbench::nested_loop
