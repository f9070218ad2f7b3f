// shared_per_launch: every block copies the table to shared memory at every launch.
//
// Shared memory has 32 banks and no tags, so a scattered read costs a few cycles where L1 takes one
// for each cache line touched. The copy and its barrier are paid at every launch.
//
// It pays when reads are scattered, or each entry is read many times.
#pragma once

#include <stratbench/staging/job.cuh>

namespace stratbench::staging {

__device__ inline const uint32_t* stage_table(const Job& job) {
  extern __shared__ uint4 staged[];
  const auto* const quads = reinterpret_cast<const uint4*>(job.table);
#pragma unroll 4
  for (uint32_t i = threadIdx.x; i < job.quads(); i += kBlock) staged[i] = quads[i];
  __syncthreads();
  return reinterpret_cast<const uint32_t*>(staged);
}

template <int = 0>
__global__ void stage_and_read(Job job, int launch) {
  const uint32_t* const table = stage_table(job);
  add_lookups(job, launch, [=](uint32_t index) { return table[index]; });
}

class SharedPerLaunch {
 public:
  static constexpr Info info{"shared_per_launch", "Shared memory, filled at each launch"};

  explicit SharedPerLaunch(const Job& job) : job_(job) {
    reserve_shared_memory(stage_and_read<>, job.padded_bytes());
  }

  void run(cudaStream_t stream) {
    enqueue(stream);
    wait(stream);
  }

  void enqueue(cudaStream_t stream) const {
    enqueue_all(stage_and_read<>, job_, job_.padded_bytes(), stream);
  }

  void rebind(const Job& job) { job_.rebind(job); }

 private:
  Job job_;
};

}  // namespace stratbench::staging
