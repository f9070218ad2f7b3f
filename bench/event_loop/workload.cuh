// Owns a reaction network and the two sinks, and knows the events that every strategy must give.
#pragma once

#include <stratbench/bench/event_loop/event_log.hpp>
#include <stratbench/bench/event_loop/first_reaction.cuh>
#include <stratbench/bench/event_loop/trajectories.cuh>
#include <stratbench/bench/harness/mirrored.hpp>
#include <stratbench/bench/harness/race.cuh>

#include <optional>

namespace stratbench::gillespie {

template <class Strategy>
using KernelOf = typename Strategy::Kernel;
template <class Strategy>
using WaitsForEachEvent = std::enable_if_t<Strategy::kWaitsForEachEvent>;

inline Network network_at(const bench::Point& point) {
  Network network = point.input ? parse_network(*point.input)
                                : seeded_network(point.count("reactions"), point.seed(1));
  network.first_run = point.seed(0);
  return network;
}

inline uint64_t timed_events(const bench::Point& point) {
  return point.count("events") != 0 ? point.count("events") : 10'000;
}

/// For a run that is meant to reach the model's final time.
inline uint64_t event_limit(const bench::Point& point) {
  return point.count("events") != 0 ? point.count("events") : kMostEvents;
}

inline bool draws_other_events(const Info& strategy) {
  return (strategy.gives_up & gives_up::exact_sequence) != 0;
}

/// A model that ends by itself may end much sooner or later under other random numbers.
inline void refuse_unless_comparable(uint64_t own_events, uint64_t others_events) {
  const auto [fewer, more] = std::minmax(own_events, others_events);
  if (more - fewer <= 0.03 * more) return;
  throw Unsupported(bench::text("its run has ", own_events, " events and the others' ",
                                others_events, "; to compare times, set events below both"));
}

inline void expect_event(const Event& found, const Event& right, uint64_t number) {
  bench::expect_equal(found.reaction, right.reaction, "the reaction of event ", number);
  // Logarithms may differ in their last bits.
  bench::expect_near(found.wait, right.wait, 1e-12 * right.wait, "the wait of event ", number);
}

/// What the textbook's method gives: the events themselves, or the file that they make.
struct Expected {
  Expected(const Network& network, uint64_t most_events, bool to_file, Method method) {
    if (to_file) log.emplace();
    const auto keep = [&](const Event& event) {
      if (log) return write_events(log->file(), Formatter::fprintf, &event, 1);
      events.push_back(event);
    };
    count = simulate(network, most_events, keep, method);
    if (log) log->flush();
  }

  uint64_t count;
  std::vector<Event> events;
  std::optional<ScratchLog> log;
};

template <class Problem>
class Workload : public bench::WorkloadDefaults {
 public:
  explicit Workload(const bench::Point& point)
      : point_(point),
        network_(network_at(point)),
        rows_(Problem::tabulate(network_)),
        initial_(network_.initial),
        whole_run_(point.solving && point.input &&
                   (point.count("events") == 0 || point.count("trajectories") != 0)),
        most_events_(whole_run_ ? event_limit(point) + 1 : timed_events(point)) {
    if (point.solving) return;
    if (point.is("sink", "csv")) log_.emplace();
    expected_.emplace(network_, most_events_, log_.has_value(), Method::first_reaction);
    found_.reserve(expected_->events.size());
  }

  event_loop::Job<Problem> job(const Info& strategy) {
    if (draws_other_events(strategy) && expected_) expect_direct_method();
    const bench::Side side = bench::side_of(strategy);
    const Problem problem{rows_.on(side),  initial_.on(side),   rows_.size(),
                          initial_.size(), network_.final_time, network_.first_run};
    return {problem, most_events_, sink()};
  }

  bench::Work least_work() const { return {static_cast<double>(expected_->count)}; }
  bool checks_every_run() const { return true; }
  bool run_returns_whole_answer() const { return true; }

  template <class Strategy>
  void reset(Strategy&) {
    choose_formatter<Strategy>();
  }

  template <class Strategy>
  void poison(Strategy&) {
    found_.clear();
    if (log_) log_->clear();
    found_count_ = UINT64_MAX;
  }

  template <class Strategy>
  void run(Strategy& strategy, cudaStream_t stream) {
    found_count_ = strategy.run(stream).events;
    if (log_) log_->flush();
  }

  template <class Strategy>
  void check(Strategy&) {
    const Expected& right = draws_other_events(Strategy::info) ? *expected_direct_ : *expected_;
    bench::expect_equal(found_count_, right.count, "the number of events");
    if (log_ && !log_->same_bytes_as(*right.log)) {
      throw bench::WrongAnswer("the file differs from the reference's");
    }
    bench::expect_equal(found_.size(), right.events.size(), "the number of records");
    for (size_t i = 0; i < found_.size(); ++i) expect_event(found_[i], right.events[i], i);
  }

  template <class Strategy>
  void solve(Strategy& strategy, cudaStream_t stream) {
    choose_formatter<Strategy>();
    const uint64_t trajectories = point_.count("trajectories");
    if (trajectories == 0) return run_within_limit(strategy, stream, 0);
    Samples samples(network_, point_.is("print", "each"));
    if constexpr (kCompiles<KernelOf, Strategy>) {
      sample_side_by_side<KernelOf<Strategy>>(job(Strategy::info), network_, point_.input->path,
                                              trajectories, samples, stream);
    } else {
      for (uint64_t trajectory = 0; trajectory < trajectories; ++trajectory) {
        replay_.emplace(network_, trajectory, samples);
        run_within_limit(strategy, stream, trajectory);
        replay_->sample_before(INFINITY);
      }
    }
    samples.finish();
  }

 private:
  void expect_direct_method() {
    if (!expected_direct_) {
      expected_direct_.emplace(network_, most_events_, log_.has_value(), Method::direct);
    }
    refuse_unless_comparable(expected_direct_->count, expected_->count);
  }

  template <class Strategy>
  void run_within_limit(Strategy& strategy, cudaStream_t stream, uint64_t number) {
    // The textbook is too slow for every trajectory, so it follows the first.
    if (number == 0) {
      textbook_.emplace(
          network_, draws_other_events(Strategy::info) ? Method::direct : Method::first_reaction);
    }
    const uint64_t events = strategy.run(stream, number).events;
    if (textbook_ && events < most_events_ && textbook_->next()) {
      throw bench::WrongAnswer(bench::text("the run ends too soon, after ", events, " events"));
    }
    textbook_.reset();
    if (whole_run_) refuse_if_exploding(point_.input->path, events, most_events_ - 1);
  }

  /// In `solve`, before the events are printed or sampled.
  void follow_textbook(const Event* events, size_t count) {
    for (size_t i = 0; i < count && textbook_; ++i) {
      const std::optional<Event> right = textbook_->next();
      if (!right) throw bench::WrongAnswer("the run goes on past its end");
      expect_event(events[i], *right, events_followed_++);
    }
  }

  std::function<void(const Event*, size_t)> sink() {
    if (point_.count("trajectories") != 0) {
      return [this](const Event* events, size_t count) {
        follow_textbook(events, count);
        replay_->follow(events, count);
      };
    }
    if (!log_ && !point_.solving) {
      return [this](const Event* events, size_t count) {
        found_.insert(found_.end(), events, events + count);
      };
    }
    return [this, file = log_ ? log_->file() : stdout](const Event* events, size_t count) {
      follow_textbook(events, count);
      write_events(file, formatter_, events, count);
    };
  }

  /// A program that waits for every event usually prints it with fprintf.
  template <class Strategy>
  void choose_formatter() {
    const bool slow = point_.is("formatter", "usual") ? kCompiles<WaitsForEachEvent, Strategy>
                                                      : point_.is("formatter", "fprintf");
    formatter_ = slow ? Formatter::fprintf : Formatter::to_chars;
    if (point_.solving && !point_.is("sink", "csv")) formatter_ = Formatter::all_digits;
  }

  bench::Point point_;
  Network network_;
  bench::Mirrored<typename Problem::Row> rows_;
  bench::Mirrored<double> initial_;
  bool whole_run_;
  uint64_t most_events_;
  Formatter formatter_ = Formatter::to_chars;
  uint64_t found_count_ = 0;
  std::optional<Expected> expected_;
  std::optional<Expected> expected_direct_;
  std::vector<Event> found_;
  std::optional<ScratchLog> log_;
  std::optional<Replay> replay_;
  std::optional<Textbook> textbook_;
  uint64_t events_followed_ = 0;
};

}  // namespace stratbench::gillespie
