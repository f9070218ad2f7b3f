// Gets dense records from the device to the job's target. The host cannot size the copy until it
// knows the count, so a host target costs two waits.
#pragma once

#include <stratbench/compaction/problem.cuh>
#include <stratbench/core/buffer.hpp>
#include <stratbench/core/launch.cuh>
#include <stratbench/core/stream.hpp>

namespace stratbench::compaction {

using Count = unsigned long long;

/// The grid that gives each block `items_per_block` items.
inline int blocks_for(size_t items, size_t items_per_block) {
  const size_t blocks = std::max<size_t>(ceil_div(items, items_per_block), 1);
  if (blocks > INT32_MAX) throw Unsupported("too many items for one grid");
  return static_cast<int>(blocks);
}

template <int = 0>
__global__ void hand_over_count(Count* count, Count* on_host) {
  *on_host = *count;
  *count = 0;
}

/// A count that kernels add to. It starts at zero.
class Counter {
 public:
  [[nodiscard]] Count* data() const { return on_device_.data(); }
  void enqueue_zero(cudaStream_t stream) const { zero_async(data(), 1, stream); }

  [[nodiscard]] uint64_t read(cudaStream_t stream) const {
    copy_async(on_host_.data(), data(), 1, stream);
    wait(stream);
    return on_host_[0];
  }

  /// Reads the count and leaves zero behind. One tiny kernel is quicker than a copy and a memset.
  [[nodiscard]] uint64_t take(cudaStream_t stream) const {
    launch(hand_over_count<>, {1, 1}, stream, data(), on_host_.data());
    wait(stream);
    return on_host_[0];
  }

 private:
  DeviceBuffer<Count> on_device_ = DeviceBuffer<Count>::zeroed(1);
  PinnedBuffer<Count> on_host_{1};
};

template <class Problem>
class Delivery {
 public:
  explicit Delivery(const Job<Problem>& the_job) : job(the_job) {
    if (job.target == Target::host) staged_ = DeviceBuffer<EntryOf<Problem>>(job.output.capacity);
  }

  /// Where a kernel writes.
  [[nodiscard]] OutputOf<Problem> on_device() const {
    return {job.target == Target::host ? staged_.data() : job.output.records, job.output.capacity};
  }

  /// Once the kernels have finished.
  uint64_t finish(uint64_t count, cudaStream_t stream) const {
    if (job.checked(count) > 0 && job.target == Target::host) {
      copy_async(job.output.records, staged_.data(), count, stream);
      wait(stream);
    }
    return count;
  }

  Job<Problem> job;

 private:
  DeviceBuffer<EntryOf<Problem>> staged_;
};

/// A strategy that is one kernel, whose threads reserve their places by adding to one count.
template <class Problem>
class Reserving {
 public:
  using Kernel = void (*)(Problem, size_t first, size_t end, OutputOf<Problem>, Count*);

  Reserving(const Job<Problem>& job, Kernel kernel, const Shape& shape)
      : delivery_(job), kernel_(kernel), shape_(shape) {}

  /// With a thread for each item.
  Reserving(const Job<Problem>& job, Kernel kernel, int block)
      : Reserving(job, kernel, Shape{blocks_for(job.problem.size(), block), block}) {}

  uint64_t run(cudaStream_t stream) {
    const Problem& problem = delivery_.job.problem;
    launch(kernel_, shape_, stream, problem, 0, problem.size(), delivery_.on_device(),
           counter_.data());
    return delivery_.finish(counter_.take(stream), stream);
  }

 private:
  Delivery<Problem> delivery_;
  Kernel kernel_;
  Shape shape_;
  Counter counter_;
};

}  // namespace stratbench::compaction
