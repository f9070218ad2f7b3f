// The job of launches: run a chain of short kernels, each of which reads what the one before wrote.
//
// A kernel multiplies the values of the next block and adds a number from its arguments. These
// steps do not commute, so the answer is right only if every kernel ran, in order, with the
// arguments of this replay. `run` and `enqueue` return where on the device the answer is.
// A strategy serves one thread and one stream at a time, on the device that it was constructed on.
#pragma once

#include <stratbench/core/device.cuh>
#include <stratbench/core/launch.cuh>
#include <stratbench/core/stream.hpp>

#include <cstdint>

namespace stratbench::launches {

inline constexpr int kBlock = 128;
inline constexpr uint32_t kFactor = 2654435761U;

/// What a kernel is given by value, beside its arrays.
template <int Bytes>
struct Arguments {
  uint32_t words[Bytes / sizeof(uint32_t)];

  [[nodiscard]] __host__ __device__ uint32_t addend() const {
    return words[0] + words[Bytes / sizeof(uint32_t) - 1];
  }
};

/// One kernel's part of the chain.
struct Step {
  const uint32_t* from;
  uint32_t* to;
  int busy_cycles;

  /// The work of block `block` of `blocks`.
  __device__ void work(unsigned block, unsigned blocks, uint32_t addend) const {
    if (busy_cycles > 0) {
      for (const long long start = clock64(); clock64() - start < busy_cycles;) {
      }
    }
    const unsigned next = block + 1 == blocks ? 0 : block + 1;
    const unsigned thread = threadIdx.x % kBlock;
    to[block * kBlock + thread] = kFactor * from[next * kBlock + thread] + addend;
  }
};

/// Each array has a value for every thread. The kernels write to `even` and `odd` in turn.
struct Arrays {
  const uint32_t* input;
  uint32_t* even;
  uint32_t* odd;
  int blocks;
  int busy_cycles;

  [[nodiscard]] __host__ __device__ uint32_t* output_of(int kernel) const {
    return kernel % 2 == 0 ? even : odd;
  }

  [[nodiscard]] __host__ __device__ Step step(int kernel) const {
    return {kernel == 0 ? input : output_of(kernel - 1), output_of(kernel), busy_cycles};
  }
};

/// What the host may change between replays. With the shape, the arguments change too.
enum class Changes { nothing, arguments, shape };

template <int Bytes>
struct Job {
  Arrays arrays;
  const Arguments<Bytes>* arguments;  ///< In pinned memory, with one for each kernel.
  const int* kernels;                 ///< In pinned memory. It is the length of the next replay.
  int most_kernels;
  Changes changes;

  [[nodiscard]] const uint32_t* answer() const { return arrays.output_of(*kernels - 1); }

  void rebind(const Job& other) {
    require_same_sizes(arrays.blocks == other.arrays.blocks && most_kernels == other.most_kernels &&
                       changes == other.changes);
    *this = other;
  }
};

/// For a strategy that keeps the arguments with which it was built.
template <int Bytes>
const Job<Bytes>& unchanging(const Job<Bytes>& job) {
  if (job.changes == Changes::nothing) return job;
  throw Unsupported("a plain graph keeps the arguments with which it was captured");
}

/// For a strategy whose only purpose is to follow changes.
template <int Bytes>
const Job<Bytes>& changing(const Job<Bytes>& job) {
  if (job.changes != Changes::nothing) return job;
  throw Unsupported("nothing changes, so a plain graph does the same with less work");
}

}  // namespace stratbench::launches
