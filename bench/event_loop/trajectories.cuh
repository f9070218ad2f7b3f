// Samples many trajectories of a model with any strategy.
#pragma once

#include <stratbench/bench/event_loop/event.hpp>
#include <stratbench/bench/event_loop/samples.hpp>
#include <stratbench/bench/harness/errors.hpp>
#include <stratbench/event_loop/side_by_side.cuh>

namespace stratbench::gillespie {

/// Unless the user lifts it, this limit stops a model that explodes before its final time.
inline constexpr uint64_t kMostEvents = 10'000'000;

inline void refuse_if_exploding(const std::string& path, uint64_t events,
                                uint64_t limit = kMostEvents) {
  if (events <= limit) return;
  throw bench::BadInput(bench::text(path, ": over the limit of ", limit,
                                    " events before t_final; if the model does not explode, ",
                                    "lift the limit with --set events=N"));
}

/// Follows an event log, and samples the counts that it implies.
class Replay {
 public:
  Replay(const Network& network, uint64_t trajectory, Samples& samples)
      : network_(network), trajectory_(trajectory), samples_(samples), counts_(network.initial) {}

  void follow(const Event* events, size_t count) {
    for (const Event* event = events; event != events + count; ++event) {
      time_ += event->wait;
      if (next_time_ < time_) sample_before(time_);
      for (const auto& [species, change] : network_.reactions[event->reaction].changes) {
        counts_[species] += change;
      }
    }
  }

  void sample_before(double time) {
    while (next_ <= network_.intervals && next_time_ < time) {
      samples_.add(trajectory_, next_, counts_.data());
      next_time_ = network_.sample_time(++next_);
    }
  }

 private:
  const Network& network_;
  uint64_t trajectory_;
  Samples& samples_;
  std::vector<double> counts_;
  double time_ = 0;
  int next_ = 0;
  double next_time_ = 0;
};

template <class Kernel, class Problem>
void sample_side_by_side(const event_loop::Job<Problem>& job, const Network& network,
                         const std::string& path, uint64_t trajectories, Samples& samples,
                         cudaStream_t stream) {
  const size_t cells = job.problem.cells();
  const uint64_t most_at_once = std::min<uint64_t>(16384, (size_t{1} << 23U) / cells);
  // The first wave is small, so that a model that explodes is refused soon.
  for (uint64_t first = 0, count = 0; first < trajectories; first += count) {
    count = std::min(first == 0 ? 32 : most_at_once, trajectories - first);
    event_loop::SideBySide<Problem, Kernel> runs(job, first, static_cast<int>(count), stream);
    for (int sample = 0; sample <= network.intervals; ++sample) {
      Problem until_sample = job.problem;
      until_sample.final_time = network.sample_time(sample);
      for (const auto& run : runs.advance(until_sample, stream)) {
        refuse_if_exploding(path, run.events, job.most_events - 1);
      }
      const std::vector<double> counts = runs.cells();
      for (uint64_t run = 0; run < count; ++run) {
        samples.add(first + run, sample, &counts[run * cells]);
      }
    }
  }
}

}  // namespace stratbench::gillespie
