// persistent_ring: one resident kernel writes batches into a ring in mapped memory, and the host
// drains it as they come. Each side counts the batches that it has finished, and only reads the
// other's count. When the ring is full the kernel waits.
//
// It does not wait for long, nor run for long: after 0.2 s it returns, and is launched again once
// the host has caught up. So a slow sink cannot trip a display watchdog.
//
// It pays when records are wanted soon after they happen: small batches cost no launch and no copy.
#pragma once

#include <stratbench/core/mailbox.cuh>
#include <stratbench/event_loop/batched.cuh>

#include <cuda/atomic>

#include <vector>

namespace stratbench::event_loop {

inline constexpr int kRingSlots = 4;
inline constexpr uint64_t kResidentNanoseconds = 200'000'000;

/// Each word has one writer, and each writer has its own cache line.
struct RingCounts {
  alignas(128) uint64_t filled;
  uint64_t returned;
  alignas(128) uint64_t drained;
};

using RingCount = cuda::atomic_ref<uint64_t, cuda::thread_scope_system>;

template <class Problem>
struct Ring {
  RingCounts* counts;
  BatchView<Problem> slots[kRingSlots];
};

template <class Problem, bool OneWarp, bool OneEach>
__global__ __launch_bounds__(OneWarp ? kWarp : 1024, 1) void feed_ring(Runs<Problem> runs,
                                                                       Ring<Problem> ring,
                                                                       uint64_t filled) {
  const Problem& problem = runs.problem;
  Progress<Problem> progress = *runs.progress;
  CellOf<Problem>* const cells = SharedPieces().take<CellOf<Problem>>(cell_count(problem));
  runs.copy_cells(cells, runs.cells);

  const uint64_t start = device_nanoseconds();
  uint64_t drained = filled;
  while (!progress.over) {
    bool late = false;
    // The host's count is a trip over the link away, so it is read only when the ring looks full.
    while (threadIdx.x == 0 && filled - drained == kRingSlots && !late) {
      drained = RingCount(ring.counts->drained).load(cuda::memory_order_acquire);
      late = device_nanoseconds() - start > kResidentNanoseconds;
    }
    if (__syncthreads_or(late)) break;

    const BatchView<Problem> slot = ring.slots[filled % kRingSlots];
    take_steps<OneEach>(
        problem, runs.size, Crew<OneWarp>{static_cast<int>(blockDim.x)},
        runs.steps_left(progress, slot.capacity), progress, cells, {slot.records, 1},
        [&](int i) { return item_of(problem, i); },
        [&](int step, int i) { return draw_of(problem, progress.run, progress.events + step, i); });
    runs.save(progress, slot.progress);
    ++filled;
    // Only the first warp wrote to the slot, so after this barrier one release covers it all.
    __syncwarp();
    if (threadIdx.x == 0) RingCount(ring.counts->filled).store(filled, cuda::memory_order_release);
  }
  runs.copy_cells(runs.cells, cells);
  if (threadIdx.x == 0) RingCount(ring.counts->returned).store(1, cuda::memory_order_release);
}

template <class Problem>
class PersistentRing {
 public:
  static constexpr Info info{"persistent_ring", "A resident kernel that feeds a mapped ring",
                             needs::nothing, gives_up::idle_core, kBatchKnob};
  static constexpr size_t kSharedBytes = kBlockSumBytes<SumOf<Problem>>;
  using Kernel = StepKernel<Problem, Stage::cells>;

  explicit PersistentRing(const Job<Problem>& job, int batch = info.knob.preset)
      : runs_(job),
        shape_{1, crew_size(job.problem.size()),
               SharedPieces::bytes<CellOf<Problem>>(cell_count(job.problem))} {
    kernel_ = with_crew(job.problem.size(), shape_.block, [](auto one_warp, auto one_each) {
      return &feed_ring<Problem, decltype(one_warp)::value, decltype(one_each)::value>;
    });
    reserve_shared_memory(kernel_, shape_.shared_bytes);
    ring_.counts = counts_.data();
    for (auto& view : ring_.slots) view = slots_.emplace_back(info.knob.checked(batch)).view();
  }

  Progress<Problem> run(cudaStream_t stream, uint64_t number = 0) {
    // A sink that threw has left its kernel waiting.
    wait(stream);
    RingCounts& counts = counts_[0];
    counts = {0, 1, 0};
    Progress<Problem> at = runs_.begin(number, stream);
    uint64_t drained = 0;
    const auto has_batch = [&] { return RingCount(counts.filled).load() > drained; };
    while (!at.over) {
      spin_until([&] { return has_batch() || RingCount(counts.returned).load() != 0; }, stream);
      if (has_batch()) {
        at = slots_[drained % kRingSlots].deliver(runs_.job, at);
        RingCount(counts.drained).store(++drained, cuda::memory_order_release);
      } else {
        RingCount(counts.returned).store(0);
        launch(kernel_, shape_, stream, runs_.view(), ring_, drained);
      }
    }
    return at;
  }

  void rebind(const Job<Problem>& job) { runs_.job.rebind(job); }

 private:
  RunStorage<Problem> runs_;
  Shape shape_;
  void (*kernel_)(Runs<Problem>, Ring<Problem>, uint64_t);
  PinnedBuffer<RingCounts> counts_{1};
  std::vector<Batch<Problem, Memory::pinned>> slots_;
  Ring<Problem> ring_{};
};

}  // namespace stratbench::event_loop
