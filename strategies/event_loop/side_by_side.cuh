// side_by_side: many runs at once, a block each, with no records. The kernel is that of `batched`.
//
// One run uses one multiprocessor at most, and waits for its own instructions most of the time. So
// this is how a simulation that is wanted many times fills the GPU.
//
// It pays from some hundreds of runs, where the runs hide each other's waits.
#pragma once

#include <stratbench/event_loop/batched.cuh>

#include <algorithm>
#include <vector>

namespace stratbench::event_loop {

/// `Kernel` is the member type of that name in an in-kernel strategy.
template <class Problem, class Kernel = StepKernel<Problem, Stage::cells>>
class SideBySide {
 public:
  static constexpr Info info{"side_by_side", "A block for each of many runs"};
  static constexpr size_t kSharedBytes = kBlockSumBytes<SumOf<Problem>>;

  explicit SideBySide(const ManyRuns<Problem>& runs)
      : SideBySide(runs, Kernel(runs.job.problem), 256) {}

  /// Starts the runs from number `first` on, for `advance`.
  SideBySide(const Job<Problem>& job, uint64_t first, int count, cudaStream_t stream)
      : SideBySide({job, count}) {
    runs_.begin(first, stream);
    wait(stream);
  }

  /// Returns how each run ended, in memory that is the strategy's until its next run.
  const Progress<Problem>* run(cudaStream_t stream) {
    runs_.begin(0, stream);
    return finish(stream);
  }

  void rebind(const ManyRuns<Problem>& runs) {
    require_same_sizes(static_cast<size_t>(runs.count) == on_host_.size());
    runs_.job.rebind(runs.job);
  }

  /// Advances every run until `problem` ends it or it reaches the job's limit on events. The step
  /// that ends a run changes nothing, so a series of calls samples the runs at given times.
  std::vector<Progress<Problem>> advance(const Problem& problem, cudaStream_t stream) {
    runs_.job.problem = problem;
    std::vector<Progress<Problem>> progress = runs_.progress.to_vector();
    for (auto& run : progress) run.over = false;
    runs_.progress.assign(progress.data());
    std::copy_n(finish(stream), progress.size(), progress.begin());
    return progress;
  }

  /// The cells of all runs, one run after another.
  [[nodiscard]] std::vector<CellOf<Problem>> cells() const { return runs_.cells.to_vector(); }

 protected:
  /// A step of one run costs no more than its terms do, or than `least_terms` if those are more.
  SideBySide(const ManyRuns<Problem>& runs, Kernel kernel, size_t least_terms)
      : kernel_(std::move(kernel)),
        least_terms_(least_terms),
        runs_(runs.job, runs.count),
        unheard_(runs.count),
        on_host_(runs.count) {}

 private:
  const Progress<Problem>* finish(cudaStream_t stream) {
    // These are few enough that a launch stays far below a display watchdog's 2 seconds.
    const size_t count = on_host_.size();
    const size_t threads = count * std::max<size_t>(runs_.job.problem.size(), least_terms_);
    const auto steps = static_cast<int>(std::clamp<size_t>((size_t{1} << 30U) / threads, 1, 16384));
    do {
      kernel_.enqueue(runs_, steps, {nullptr, unheard_.data(), 0}, stream);
      copy_async(on_host_.data(), runs_.progress.data(), count, stream);
      wait(stream);
    } while (
        !std::all_of(on_host_.data(), on_host_.data() + count, [](auto& run) { return run.over; }));
    return on_host_.data();
  }

  Kernel kernel_;
  size_t least_terms_;
  RunStorage<Problem> runs_;
  DeviceBuffer<RecordOf<Problem>> unheard_;
  PinnedBuffer<Progress<Problem>> on_host_;
};

}  // namespace stratbench::event_loop
