// Gets dense records from the device to the job's target. The host cannot size the copy until it
// knows the count, so a host target costs two waits.
#pragma once

#include <stratbench/compaction/drop_watch.cuh>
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
__global__ void hand_over_count(Count* count, Count* to) {
  *to = *count;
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
    enqueue_take(on_host_.data(), stream);
    wait(stream);
    return on_host_[0];
  }

  void enqueue_take(Count* to, cudaStream_t stream) const {
    launch(hand_over_count<>, {1, 1}, stream, data(), to);
  }

 private:
  DeviceBuffer<Count> on_device_ = DeviceBuffer<Count>::zeroed(1);
  PinnedBuffer<Count> on_host_{1};
};

template <class Problem>
class Delivery : public DropWatch<Problem> {
 public:
  explicit Delivery(const Job<Problem>& the_job) : job(the_job) {
    if (job.target == Target::host) staged_ = DeviceBuffer<EntryOf<Problem>>(job.output.capacity);
  }

  [[nodiscard]] Watched<Problem> watched() const { return this->over(job.problem); }

  /// Where `enqueue` leaves the number of records.
  [[nodiscard]] Count* count_on_device() const {
    if (job.target == Target::device) return count_.data();
    throw Unsupported(
        "enqueue cannot size a copy to the host; use mapped_direct or mapped_ordered");
  }

  /// Where a kernel writes.
  [[nodiscard]] OutputOf<Problem> on_device() const {
    return {job.target == Target::host ? staged_.data() : job.output.records, job.output.capacity};
  }

  /// Call it once the kernels have finished.
  uint64_t finish(uint64_t count, cudaStream_t stream) const {
    this->throw_if_dropped();
    if (job.checked(count) > 0 && job.target == Target::host) {
      copy_async(job.output.records, staged_.data(), count, stream);
      wait(stream);
    }
    return count;
  }

  Job<Problem> job;

 private:
  DeviceBuffer<EntryOf<Problem>> staged_;
  DeviceBuffer<Count> count_ = DeviceBuffer<Count>::zeroed(1);
};

/// The members that all strategies with a Delivery share.
template <class Problem>
class Delivering {
 public:
  void rebind(const Job<Problem>& job) { delivery_.job.rebind(job); }

  /// Call it after `enqueue`, once that work has finished.
  void throw_if_dropped() const { delivery_.throw_if_dropped(); }

 protected:
  explicit Delivering(const Job<Problem>& job) : delivery_(job) {}

  Delivery<Problem> delivery_;
};

/// A strategy that is one kernel, whose threads reserve their places by adding to one count. A
/// kernel that is `Given` a Watched problem reports the records that it drops.
template <class Problem, class Given = Problem>
class Reserving : public Delivering<Problem> {
  using Delivering<Problem>::delivery_;

 public:
  using Kernel = void (*)(Given, size_t first, size_t end, OutputOf<Problem>, Count*);

  Reserving(const Job<Problem>& job, Kernel kernel, const Shape& shape)
      : Delivering<Problem>(job), kernel_(kernel), shape_(shape) {}

  /// With a thread for each item.
  Reserving(const Job<Problem>& job, Kernel kernel, int block)
      : Reserving(job, kernel, Shape{blocks_for(job.problem.size(), block), block}) {}

  uint64_t run(cudaStream_t stream) {
    solve(stream);
    return delivery_.finish(counter_.take(stream), stream);
  }

  const Count* enqueue(cudaStream_t stream) {
    Count* const count = delivery_.count_on_device();
    solve(stream);
    counter_.enqueue_take(count, stream);
    return count;
  }

 private:
  void solve(cudaStream_t stream) const {
    launch(kernel_, shape_, stream, given(), 0, delivery_.job.problem.size(), delivery_.on_device(),
           counter_.data());
  }

  [[nodiscard]] Given given() const {
    if constexpr (std::is_same_v<Given, Problem>) {
      return delivery_.job.problem;
    } else {
      return delivery_.watched();
    }
  }

  Kernel kernel_;
  Shape shape_;
  Counter counter_;
};

template <class Problem>
using WatchedReserving = Reserving<Problem, Watched<Problem>>;

}  // namespace stratbench::compaction
