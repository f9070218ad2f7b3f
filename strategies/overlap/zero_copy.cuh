// zero_copy: the kernel reads and writes the pinned arrays itself. It ignores the number of chunks.
//
// Some warps wait for the link while others compute, so all three parts overlap with no chunks,
// no streams and no device buffer.
//
// It pays when each value is read once and written once, in order.
#pragma once

#include <stratbench/overlap/job.cuh>

namespace stratbench::overlap {

class ZeroCopy {
 public:
  static constexpr Info info{"zero_copy", "A kernel that works on mapped memory itself"};

  explicit ZeroCopy(const Job& job) : job_(job) {}

  void run(cudaStream_t stream) {
    enqueue(stream);
    wait(stream);
  }

  void enqueue(cudaStream_t stream) const {
    enqueue_chains(job_.input, job_.output, job_.size, job_.chain, stream);
  }

  void rebind(const Job& job) { job_.rebind(job); }

 private:
  Job job_;
};

}  // namespace stratbench::overlap
