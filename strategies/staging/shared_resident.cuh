// shared_resident: one persistent kernel loads the table once, and a grid barrier stands where each
// launch ended.
//
// It saves the copies, and the launches too. To see what shared memory itself is worth here,
// compare it with global_resident.
//
// It pays when the loop over launches can move into the kernel, and most of all for scattered
// reads.
#pragma once

#include <stratbench/staging/shared_per_launch.cuh>

#include <cooperative_groups.h>

namespace stratbench::staging {

template <int = 0>
__global__ void stage_once_and_loop(Job job) {
  const uint32_t* const table = stage_table(job);
  for (int launch = 0; launch < job.launches; ++launch) {
    if (launch > 0) cooperative_groups::this_grid().sync();
    add_lookups(job, launch, [=](uint32_t index) { return table[index]; });
  }
}

class SharedResident : Requires<needs::cooperative_launch> {
 public:
  static constexpr Info info{"shared_resident", "Shared memory, filled once by a persistent kernel",
                             needs::cooperative_launch};

  explicit SharedResident(const Job& job) : job_(job) {
    reserve_shared_memory(stage_once_and_loop<>, job.padded_bytes());
    if (job.blocks > resident_blocks(stage_once_and_loop<>, kBlock, job.padded_bytes())) {
      throw Unsupported("the blocks do not all fit the GPU at once");
    }
  }

  void run(cudaStream_t stream) {
    enqueue(stream);
    wait(stream);
  }

  void enqueue(cudaStream_t stream) const {
    launch(stage_once_and_loop<>,
           {job_.blocks, kBlock, job_.padded_bytes(), LaunchKind::cooperative}, stream, job_);
  }

  void rebind(const Job& job) { job_.rebind(job); }

 private:
  Job job_;
};

}  // namespace stratbench::staging
