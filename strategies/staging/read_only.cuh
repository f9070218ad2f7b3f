// read_only: the table is read in place through a `const __restrict__` pointer.
//
// That promises that no store changes it, so the compiler may use non-coherent loads and move them
// past stores. Since Volta both kinds of load go through the same L1.
//
// It pays in kernels that store between their reads. It costs nothing to write.
#pragma once

#include <stratbench/staging/job.cuh>

namespace stratbench::staging {

template <int = 0>
__global__ void read_restricted(Job job, int launch, const uint32_t* __restrict__ table) {
  add_lookups(job, launch, [=](uint32_t index) { return table[index]; });
}

class ReadOnly {
 public:
  static constexpr Info info = as_rival({"read_only", "Global memory, through const __restrict__"});

  explicit ReadOnly(const Job& job) : job_(job) {}

  void run(cudaStream_t stream) {
    enqueue(stream);
    wait(stream);
  }

  void enqueue(cudaStream_t stream) const {
    enqueue_all(read_restricted<>, job_, 0, stream, job_.table);
  }

  void rebind(const Job& job) { job_.rebind(job); }

 private:
  Job job_;
};

}  // namespace stratbench::staging
