// The job of overlap: upload an array, work on each value, and download the results.
//
// The work is a chain of multiply-adds, whose length sets the ratio of compute to copy.
// A strategy serves one thread and one stream at a time, on the device that it was constructed on.
#pragma once

#include <stratbench/core/buffer.hpp>
#include <stratbench/core/device.cuh>
#include <stratbench/core/launch.cuh>
#include <stratbench/core/stream.hpp>

namespace stratbench::overlap {

struct Chain {
  int steps;
  float factor;
  float addend;
};

/// Without a download the output is in device memory, and without an upload the input is.
enum class Copies { both, upload, download };

struct Job {
  const float4* input;  ///< Pinned, as is the output. Copies of pageable memory do not overlap.
  float4* output;
  size_t size;
  Chain chain;
  int chunks;
  Copies copies = Copies::both;

  void rebind(const Job& other) {
    require_same_sizes(size == other.size && chunks == other.chunks);
    *this = other;
  }
};

template <int = 0>
__global__ void run_chains(const float4* from, float4* to, size_t size, Chain chain) {
  if (grid_thread() >= size) return;
  float4 four = from[grid_thread()];
#pragma unroll 16
  for (int step = 0; step < chain.steps; ++step) {
    four = {fmaf(four.x, chain.factor, chain.addend), fmaf(four.y, chain.factor, chain.addend),
            fmaf(four.z, chain.factor, chain.addend), fmaf(four.w, chain.factor, chain.addend)};
  }
  to[grid_thread()] = four;
}

inline void enqueue_chains(const float4* from, float4* to, size_t size, const Chain& chain,
                           cudaStream_t stream) {
  const Shape shape{static_cast<int>(ceil_div(size, 256)), 256};
  if (size > 0) launch(run_chains<>, shape, stream, from, to, size, chain);
}

/// A copy of the array on the device, filled, worked on and fetched a chunk at a time.
class Chunks {
 public:
  Chunks(const Job& job, int count) : job_(job), count_(count), values_(job.size) {}

  [[nodiscard]] int count() const { return count_; }
  void rebind(const Job& job) { job_.rebind(job); }

  void enqueue(int chunk, cudaStream_t stream) const {
    const size_t begin = job_.size * chunk / count_;
    const size_t size = job_.size * (chunk + 1) / count_ - begin;
    if (size == 0) return;
    float4* const values = values_.data() + begin;
    const float4* const input = job_.input + begin;
    float4* const output = job_.output + begin;
    const bool uploads = job_.copies != Copies::download;
    const bool downloads = job_.copies != Copies::upload;
    if (uploads) copy_async(values, input, size, stream);
    enqueue_chains(uploads ? values : input, downloads ? values : output, size, job_.chain, stream);
    if (downloads) copy_async(output, values, size, stream);
  }

 private:
  Job job_;
  int count_;
  DeviceBuffer<float4> values_;
};

}  // namespace stratbench::overlap
