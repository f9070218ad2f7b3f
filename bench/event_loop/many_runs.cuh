// Owns a reaction network, and knows how each of many trajectories must end.
#pragma once

#include <stratbench/bench/event_loop/workload.cuh>

namespace stratbench::gillespie {

template <class Problem>
class ManyRunsWorkload : public bench::WorkloadDefaults {
  /// One wrong event anywhere would move the time of the last.
  struct End {
    uint64_t events = 0;
    double time = 0;
    int last_reaction = -1;
  };

 public:
  explicit ManyRunsWorkload(const bench::Point& point)
      : network_(network_at(point)),
        rows_(Problem::tabulate(network_)),
        initial_(network_.initial),
        most_events_(timed_events(point)),
        count_(point.count("trajectories")),
        expected_(ends_by(Method::first_reaction)) {}

  event_loop::ManyRuns<Problem> job(const Info& strategy) {
    if (draws_other_events(strategy)) {
      if (expected_direct_.empty()) expected_direct_ = ends_by(Method::direct);
      refuse_unless_comparable(events_in(expected_direct_), events_in(expected_));
    }
    const bench::Side side = bench::side_of(strategy);
    const Problem problem{rows_.on(side),  initial_.on(side),   rows_.size(),
                          initial_.size(), network_.final_time, network_.first_run};
    return {{problem, most_events_, {}}, static_cast<int>(count_)};
  }

  bench::Work least_work() const { return {static_cast<double>(events_in(expected_))}; }
  bool run_returns_whole_answer() const { return true; }

  template <class Strategy>
  void poison(Strategy&) {
    found_ = nullptr;
  }

  template <class Strategy>
  void run(Strategy& strategy, cudaStream_t stream) {
    found_ = strategy.run(stream);
  }

  template <class Strategy>
  void check(Strategy&) {
    const auto& right = draws_other_events(Strategy::info) ? expected_direct_ : expected_;
    for (size_t run = 0; run < count_; ++run) {
      const auto& state = found_[run].state;
      bench::expect_equal(found_[run].events, right[run].events, "the events in trajectory ", run);
      bench::expect_equal(state.reaction, right[run].last_reaction,
                          "the last reaction of trajectory ", run);
      bench::expect_near(state.time_before + 1 / state.speed, right[run].time,
                         1e-11 * right[run].time, "the time at the end of trajectory ", run);
    }
  }

 private:
  std::vector<End> ends_by(Method method) const {
    std::vector<End> ends(count_);
    bench::parallel_for(count_, 1, [&](size_t run) {
      End end;
      const auto follow = [&](const Event& event) {
        end = {end.events + 1, end.time + event.wait, event.reaction};
      };
      simulate(network_, most_events_, follow, method, run);
      ends[run] = end;
    });
    return ends;
  }

  static uint64_t events_in(const std::vector<End>& ends) {
    uint64_t events = 0;
    for (const End& end : ends) events += end.events;
    return events;
  }

  Network network_;
  bench::Mirrored<typename Problem::Row> rows_;
  bench::Mirrored<double> initial_;
  uint64_t most_events_;
  size_t count_;
  std::vector<End> expected_;
  std::vector<End> expected_direct_;
  const event_loop::Progress<Problem>* found_ = nullptr;
};

}  // namespace stratbench::gillespie
