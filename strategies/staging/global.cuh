// global, the baseline: the table is read where it lies, through a plain pointer.
//
// L1 keeps what is read again within a launch, and L2 keeps it between launches.
//
// It pays when entries are read few times, or in order, or the table fits nowhere else.
#pragma once

#include <stratbench/staging/job.cuh>

namespace stratbench::staging {

template <int = 0>
__global__ void read_global(Job job, int launch) {
  add_lookups(job, launch, [&](uint32_t index) { return job.table[index]; });
}

class Global {
 public:
  static constexpr Info info = as_rival({"global", "Global memory"});

  explicit Global(const Job& job) : job_(job) {}

  void run(cudaStream_t stream) {
    enqueue(stream);
    wait(stream);
  }

  void enqueue(cudaStream_t stream) const { enqueue_all(read_global<>, job_, 0, stream); }

  void rebind(const Job& job) { job_.rebind(job); }

 private:
  Job job_;
};

}  // namespace stratbench::staging
