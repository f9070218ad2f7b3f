// shared_async: the copy to shared memory is made with asynchronous copies.
//
// The data bypasses the registers, so a thread can have all of its share in flight at once.
//
// It pays over shared_per_launch when the table is tens of KiB and is read few times.
#pragma once

#include <stratbench/staging/job.cuh>

#include <cuda_pipeline.h>

namespace stratbench::staging {

template <int = 0>
__global__ void stage_async_and_read(Job job, int launch) {
  extern __shared__ uint4 staged[];
  const auto* const quads = reinterpret_cast<const uint4*>(job.table);
  for (uint32_t i = threadIdx.x; i < job.quads(); i += kBlock) {
    __pipeline_memcpy_async(&staged[i], &quads[i], sizeof(uint4));
  }
  __pipeline_commit();
  __pipeline_wait_prior(0);
  __syncthreads();
  const auto* const table = reinterpret_cast<const uint32_t*>(staged);
  add_lookups(job, launch, [=](uint32_t index) { return table[index]; });
}

class SharedAsync : Requires<needs::async_copy> {
 public:
  static constexpr Info info{"shared_async", "Shared memory, filled asynchronously at each launch",
                             needs::async_copy};

  explicit SharedAsync(const Job& job) : job_(job) {
    reserve_shared_memory(stage_async_and_read<>, job.padded_bytes());
  }

  void run(cudaStream_t stream) {
    enqueue(stream);
    wait(stream);
  }

  void enqueue(cudaStream_t stream) const {
    enqueue_all(stage_async_and_read<>, job_, job_.padded_bytes(), stream);
  }

  void rebind(const Job& job) { job_.rebind(job); }

 private:
  Job job_;
};

}  // namespace stratbench::staging
