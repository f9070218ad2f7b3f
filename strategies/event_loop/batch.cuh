// Where runs rest on the device, and the buffers in which their records reach the host.
#pragma once

#include <stratbench/core/buffer.hpp>
#include <stratbench/core/launch.cuh>
#include <stratbench/core/stream.hpp>
#include <stratbench/event_loop/problem.cuh>

namespace stratbench::event_loop {

/// Where records go. With a stride of 0 each overwrites the last, for a run that nobody listens to.
template <class Record>
struct Log {
  Record* first;
  int stride;

  __device__ Record& operator[](int event) const { return first[event * stride]; }
  __device__ Log from(int event) const { return {&(*this)[event], stride}; }
};

/// Runs in device memory, where they rest between launches. Block b of a launch advances run b.
template <class Problem>
struct Runs {
  Problem problem;
  int size;
  uint64_t most_events;
  Progress<Problem>* progress;
  CellOf<Problem>* cells;

  __device__ CellOf<Problem>* my_cells() const { return cells + blockIdx.x * cell_count(problem); }

  __device__ int steps_left(const Progress<Problem>& at, int wanted) const {
    const uint64_t left = at.over ? 0 : most_events - at.events;
    return left < static_cast<uint64_t>(wanted) ? static_cast<int>(left) : wanted;
  }

  __device__ void copy_cells(CellOf<Problem>* to, const CellOf<Problem>* from) const {
    const int count = static_cast<int>(cell_count(problem));
    for (int cell = threadIdx.x; cell < count; cell += blockDim.x) to[cell] = from[cell];
    __syncthreads();
  }

  /// Notes an end by the limit on events, and stores the progress here and in `copy`, if any.
  __device__ void save(Progress<Problem>& at, Progress<Problem>* copy) const {
    at.over |= at.events == most_events;
    if (threadIdx.x != 0) return;
    progress[blockIdx.x] = at;
    if (copy != nullptr) *copy = at;
  }
};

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
  static_assert(
      member::suits_a_kernel<Problem, StateOf<Problem>, SumOf<Problem>, RecordOf<Problem>>());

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
