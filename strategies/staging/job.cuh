// The job of staging: a kernel is launched many times, and each of its blocks reads the same table.
//
// Strategies differ only in where the table is when it is read. `run` returns when `sums` is ready.
// A strategy serves one thread and one stream at a time, on the device that it was constructed on.
#pragma once

#include <stratbench/core/device.cuh>
#include <stratbench/core/launch.cuh>
#include <stratbench/core/stream.hpp>

#include <cstdint>

namespace stratbench::staging {

inline constexpr int kBlock = 512;

enum class Pattern {
  broadcast,  ///< A warp's lanes read one entry.
  coalesced,  ///< They read neighbours.
  random,
};

struct Job {
  const uint32_t* table;  ///< Aligned to 16 bytes, and readable up to a multiple of 16.
  uint32_t entries;
  uint32_t lookups;  ///< The reads by each thread in each launch.
  Pattern pattern;
  int launches;
  int blocks;
  uint32_t* sums;  ///< Each thread's sum of all that it read.

  __host__ __device__ uint32_t quads() const { return (entries + 3) / 4; }
  [[nodiscard]] size_t padded_bytes() const { return size_t{quads()} * sizeof(uint4); }

  void rebind(const Job& other) {
    require_same_sizes(entries == other.entries && blocks == other.blocks);
    *this = other;
  }
};

/// The sum of what one thread reads in one launch. `read(index)` gives an entry.
template <class Read>
__host__ __device__ uint32_t sum_lookups(const Job& job, int launch, uint32_t thread, Read read) {
  uint32_t sum = 0;
  if (job.pattern == Pattern::random) {
    uint32_t random = (launch * kBlock + thread + 1) * 0x9E3779B9U;
    random ^= random >> 15U;
    for (uint32_t k = 0; k < job.lookups; ++k) {
      random = random * 1664525U + 1013904223U;
      sum += read(static_cast<uint32_t>(uint64_t{random} * job.entries >> 32U));
    }
    return sum;
  }
  const uint32_t sharing = job.pattern == Pattern::broadcast ? kWarp : 1;
  const uint32_t stride = kBlock / sharing % job.entries;
  uint32_t index = (launch * kWarp + thread / sharing) % job.entries;
  for (uint32_t k = 0; k < job.lookups; ++k) {
    sum += read(index);
    index += stride;
    if (index >= job.entries) index -= job.entries;
  }
  return sum;
}

template <class Read>
__device__ void add_lookups(const Job& job, int launch, Read read) {
  const uint32_t before = launch == 0 ? blockIdx.x : job.sums[grid_thread()];
  job.sums[grid_thread()] = before + sum_lookups(job, launch, threadIdx.x, read);
}

/// Queues `kernel(job, launch, extra...)` for every launch.
template <class Kernel, class... Extra>
void enqueue_all(Kernel kernel, const Job& job, size_t shared_bytes, cudaStream_t stream,
                 const Extra&... extra) {
  for (int number = 0; number < job.launches; ++number) {
    launch(kernel, {job.blocks, kBlock, shared_bytes}, stream, job, number, extra...);
  }
}

/// Does the same, and waits.
template <class Kernel, class... Extra>
void launch_all(Kernel kernel, const Job& job, size_t shared_bytes, cudaStream_t stream,
                const Extra&... extra) {
  enqueue_all(kernel, job, shared_bytes, stream, extra...);
  wait(stream);
}

}  // namespace stratbench::staging
