// Many runs at once, a block each, with no records. One run uses one multiprocessor at most, so
// this is how a simulation that is wanted many times fills the GPU.
//
// The step that ends a run changes nothing, so a run can go on under a problem that ends later.
// Sampling at given times is therefore a series of calls to `advance`.
#pragma once

#include <stratbench/event_loop/batched.cuh>

#include <algorithm>
#include <vector>

namespace stratbench::event_loop {

/// `Kernel` is the member type of that name in an in-kernel strategy.
template <class Problem, class Kernel>
class SideBySide {
 public:
  SideBySide(const Job<Problem>& job, uint64_t first, int count, cudaStream_t stream)
      : kernel_(job.problem), runs_(job, count), unheard_(count) {
    runs_.begin(first, stream);
    wait(stream);
  }

  /// Advances every run until `problem` ends it or it reaches the job's limit on events.
  std::vector<Progress<Problem>> advance(const Problem& problem, cudaStream_t stream) {
    runs_.job.problem = problem;
    std::vector<Progress<Problem>> progress = runs_.progress.to_vector();
    for (auto& run : progress) run.over = false;
    runs_.progress.assign(progress.data());

    // Few enough that a launch stays far below a display watchdog's 2 seconds.
    const size_t threads = progress.size() * std::max<size_t>(problem.size(), 256);
    const auto steps = static_cast<int>(std::clamp<size_t>((size_t{1} << 30U) / threads, 1, 16384));
    while (!std::all_of(progress.begin(), progress.end(), [](auto& run) { return run.over; })) {
      kernel_.enqueue(runs_, steps, {nullptr, unheard_.data(), 0}, stream);
      wait(stream);
      progress = runs_.progress.to_vector();
    }
    return progress;
  }

  /// The cells of all runs, one run after another.
  [[nodiscard]] std::vector<CellOf<Problem>> cells() const { return runs_.cells.to_vector(); }

 private:
  Kernel kernel_;
  RunStorage<Problem> runs_;
  DeviceBuffer<RecordOf<Problem>> unheard_;
};

}  // namespace stratbench::event_loop
