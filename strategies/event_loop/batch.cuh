// Where runs rest on the device, and the buffers in which their records reach the host.
#pragma once

#include <stratbench/core/buffer.hpp>
#include <stratbench/core/launch.cuh>
#include <stratbench/core/stream.hpp>
#include <stratbench/event_loop/steps.cuh>

namespace stratbench::event_loop {

/// Room for `capacity` records behind the run's progress, so that one copy fetches both.
template <class Problem>
struct BatchView {
  Progress<Problem>* progress = nullptr;
  RecordOf<Problem>* records = nullptr;
  int capacity = 0;  ///< With none, `records` has a place for each run to throw its records away.

  /// Where the record of the next event goes. A launch never writes past the end.
  __device__ Log<RecordOf<Problem>> next(const Progress<Problem>& at) const {
    if (capacity == 0) return {records + blockIdx.x, 0};
    return {records + at.events % capacity, 1};
  }
};

template <class Problem, Memory Kind>
class Batch {
 public:
  explicit Batch(int capacity)
      : capacity_(capacity),
        bytes_(Buffer<char, Kind>::zeroed(sizeof(Progress<Problem>) +
                                          capacity * sizeof(RecordOf<Problem>))) {}

  [[nodiscard]] BatchView<Problem> view() const {
    auto* const progress = reinterpret_cast<Progress<Problem>*>(bytes_.data());
    return {progress, reinterpret_cast<RecordOf<Problem>*>(progress + 1), capacity_};
  }

  void enqueue_copy_from(const Batch<Problem, Memory::device>& device, cudaStream_t stream) const {
    copy_async(bytes_.data(), reinterpret_cast<const char*>(device.view().progress), bytes_.size(),
               stream);
  }

  /// Hands the sink the records that came after `before`, and returns the progress after them.
  Progress<Problem> deliver(const Job<Problem>& job, const Progress<Problem>& before) const {
    const Progress<Problem> after = *view().progress;
    if (after.events > before.events) job.sink(view().records, after.events - before.events);
    return after;
  }

 private:
  int capacity_;
  Buffer<char, Kind> bytes_;
};

template <class Problem>
__global__ void begin_runs(Runs<Problem> runs, Progress<Problem> first) {
  for (size_t cell = threadIdx.x; cell < cell_count(runs.problem); cell += blockDim.x) {
    runs.my_cells()[cell] = initial_cell(runs.problem, cell);
  }
  first.run += blockIdx.x;
  if (threadIdx.x == 0) runs.progress[blockIdx.x] = first;
}

template <class Problem>
class RunStorage {
 public:
  explicit RunStorage(const Job<Problem>& the_job, int count = 1)
      : job(the_job), progress(count), cells(count * cell_count(the_job.problem)) {
    if (job.problem.size() > INT_MAX / 2) throw Unsupported("too many terms for one block");
  }

  [[nodiscard]] Runs<Problem> view() const {
    return {job.problem, static_cast<int>(job.problem.size()), job.most_events, progress.data(),
            cells.data()};
  }

  /// Queues the start of runs `first`, `first + 1`, ...
  Progress<Problem> begin(uint64_t first, cudaStream_t stream) const {
    launch(begin_runs<Problem>, {static_cast<int>(progress.size()), 128}, stream, view(),
           job.start(first));
    return job.start(first);
  }

  /// One run: `fill()` queues work that leaves the next records in `arrived`, until it is over.
  template <class Fill>
  Progress<Problem> run_in_batches(uint64_t number, const Batch<Problem, Memory::pinned>& arrived,
                                   cudaStream_t stream, Fill fill) const {
    Progress<Problem> at = begin(number, stream);
    while (!at.over) {
      fill();
      wait(stream);
      at = arrived.deliver(job, at);
    }
    return at;
  }

  Job<Problem> job;
  DeviceBuffer<Progress<Problem>> progress;
  DeviceBuffer<CellOf<Problem>> cells;
};

}  // namespace stratbench::event_loop
