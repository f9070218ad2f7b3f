// global_resident: one persistent kernel reads the table in place, and a grid barrier stands where
// each launch ended.
//
// It saves the launches, as shared_resident does, so the two differ only in the table's place.
//
// It pays when the loop over launches can move into the kernel, and the table is tiny or too large
// for shared memory.
#pragma once

#include <stratbench/staging/job.cuh>

#include <cooperative_groups.h>

namespace stratbench::staging {

template <int = 0>
__global__ void loop_over_global(Job job) {
  for (int launch = 0; launch < job.launches; ++launch) {
    if (launch > 0) cooperative_groups::this_grid().sync();
    add_lookups(job, launch, [&](uint32_t index) { return job.table[index]; });
  }
}

class GlobalResident : Requires<needs::cooperative_launch> {
 public:
  static constexpr Info info = as_rival(
      {"global_resident", "Global memory, in a persistent kernel", needs::cooperative_launch});

  explicit GlobalResident(const Job& job) : job_(job) {
    if (job.blocks > resident_blocks(loop_over_global<>, kBlock, 0)) {
      throw Unsupported("the blocks do not all fit the GPU at once");
    }
  }

  void run(cudaStream_t stream) {
    enqueue(stream);
    wait(stream);
  }

  void enqueue(cudaStream_t stream) const {
    launch(loop_over_global<>, {job_.blocks, kBlock, 0, LaunchKind::cooperative}, stream, job_);
  }

  void rebind(const Job& job) { job_.rebind(job); }

 private:
  Job job_;
};

}  // namespace stratbench::staging
