// Joins a workload to a list of strategies. A workload is derived from WorkloadDefaults, and has
//
//   explicit Workload(const Point&);       makes the inputs and the right answer
//   Job job(const Info&);                  the view that this strategy is constructed from
//   Work least_work() const;
//   void poison(Strategy&);                spoils the outputs, before a run that will be checked
//   void check(Strategy&);                 throws WrongAnswer
//
// and whichever members of WorkloadDefaults it wants to replace. A workload whose job is a long
// loop may count "passes" and add `void limit_passes(Strategy&, uint64_t)`, which forecast.hpp
// needs.
#pragma once

#include <stratbench/bench/harness/errors.hpp>
#include <stratbench/bench/harness/study.hpp>

#include <algorithm>
#include <memory>
#include <optional>
#include <set>
#include <string_view>

namespace stratbench::bench {

struct WorkloadDefaults {
  /// Whether poisoning and checking are cheap enough for every run, not only the first and last.
  [[nodiscard]] bool checks_every_run() const { return false; }

  /// Whether `check` reads only values that `run` was handed on the host, and no memory that the
  /// GPU writes. Work that is still running after `run` then cannot be part of the answer.
  [[nodiscard]] bool run_returns_whole_answer() const { return false; }

  /// The timed part. A workload replaces it to keep what the strategy returns.
  template <class Strategy>
  void run(Strategy& strategy, cudaStream_t stream) {
    strategy.run(stream);
  }

  /// Restores what a run changes and the next one depends on. Called before every run.
  template <class Strategy>
  void reset(Strategy& /*strategy*/) {}

  template <class Strategy>
  Counters counters(Strategy& /*strategy*/) {
    return {};
  }

  /// For a `check` that is slow. It is not repeated for a fingerprint that has passed it, so that
  /// must cover all that it reads. Unlike `check`, this may launch kernels.
  template <class Strategy>
  std::optional<uint64_t> fingerprint_of_answer(Strategy& /*strategy*/) {
    return std::nullopt;
  }
  std::set<uint64_t> right_fingerprints;

  /// For a workload of users' arrays, which puts each strategy under its checker.
  template <class Strategy>
  std::unique_ptr<StrategyInstance> watched(std::unique_ptr<StrategyInstance> instance) {
    return instance;
  }

  [[nodiscard]] std::vector<PointCondition> conditions() const { return {}; }

  /// Does the job, checks the answer, and prints it as CSV.
  template <class Strategy>
  void solve(Strategy& /*strategy*/, cudaStream_t /*stream*/) {
    throw BadInput("this study has no answer to print");
  }
};

namespace detail {

template <class Workload, class Strategy, class = void>
inline constexpr bool kCanLimitPasses = false;
template <class Workload, class Strategy>
inline constexpr bool kCanLimitPasses<Workload, Strategy,
                                      decltype(std::declval<Workload&>().limit_passes(
                                          std::declval<Strategy&>(), 1))> = true;

template <class Workload, class Strategy>
class InstanceOf final : public StrategyInstance {
 public:
  template <class... Arguments>
  explicit InstanceOf(Workload& workload, const Arguments&... arguments)
      : workload_(workload), strategy_(arguments...) {}

  void reset() override { workload_.reset(strategy_); }
  void poison() override { workload_.poison(strategy_); }
  void run(cudaStream_t stream) override { workload_.run(strategy_, stream); }
  void check_at_once() override { workload_.check(strategy_); }

  void check() override {
    const std::optional<uint64_t> fingerprint = workload_.fingerprint_of_answer(strategy_);
    if (fingerprint && workload_.right_fingerprints.count(*fingerprint) != 0) return;
    workload_.check(strategy_);
    if (fingerprint) workload_.right_fingerprints.insert(*fingerprint);
  }

  Counters counters() override { return workload_.counters(strategy_); }
  void solve(cudaStream_t stream) override { workload_.solve(strategy_, stream); }

  bool limit_passes([[maybe_unused]] uint64_t passes) override {
    if constexpr (kCanLimitPasses<Workload, Strategy>) workload_.limit_passes(strategy_, passes);
    return kCanLimitPasses<Workload, Strategy>;
  }

 private:
  Workload& workload_;
  Strategy strategy_;
};

template <class Workload, class... Strategies>
class WorkloadWith final : public WorkloadAtPoint {
  using Construct = std::function<std::unique_ptr<StrategyInstance>()>;

 public:
  template <class... Arguments>
  explicit WorkloadWith(const Point& point, const Arguments&... arguments)
      : workload_(point, arguments...) {}

  [[nodiscard]] Work least_work() const override { return workload_.least_work(); }
  [[nodiscard]] bool checks_every_run() const override { return workload_.checks_every_run(); }
  [[nodiscard]] bool run_returns_whole_answer() const override {
    return workload_.run_returns_whole_answer();
  }

  [[nodiscard]] std::vector<PointCondition> conditions() const override {
    return workload_.conditions();
  }

  [[nodiscard]] bool can_limit_passes() const override {
    return (kCanLimitPasses<Workload, Strategies> || ...);
  }

  Construct prepare(const Info& strategy, int setting) override {
    Construct construct;
    (prepare_if_named<Strategies>(strategy.name, setting, construct), ...);
    if (!construct) throw Unsupported("does not apply at this point");
    return construct;
  }

 private:
  template <class Strategy>
  void prepare_if_named(std::string_view name, [[maybe_unused]] int setting,
                        [[maybe_unused]] Construct& construct) {
    constexpr Info info = Strategy::info;
    if (name != info.name) return;
    // Its kernels must not even be compiled, since that would fail the whole study's build.
    if constexpr (static_shared_bytes<Strategy>() > kMostStaticSharedBytes) {
      throw Unsupported(
          text("cannot hold the problem's types: they take ", static_shared_bytes<Strategy>(),
               " bytes of its shared memory, and the limit is ", kMostStaticSharedBytes));
    } else {
      construct = [this, setting,
                   job = workload_.job(info)]() -> std::unique_ptr<StrategyInstance> {
        using Joined = InstanceOf<Workload, Strategy>;
        if constexpr (Strategy::info.knob.name != nullptr) {
          return workload_.template watched<Strategy>(
              std::make_unique<Joined>(workload_, job, setting));
        } else {
          static_cast<void>(setting);
          return workload_.template watched<Strategy>(std::make_unique<Joined>(workload_, job));
        }
      };
    }
  }

  Workload workload_;
};

inline void declare_strategy(Study& study, const Info& info) {
  const auto same = [&](const Info& known) { return std::string_view(known.name) == info.name; };
  if (std::none_of(study.strategies.begin(), study.strategies.end(), same)) {
    study.strategies.push_back(info);
  }
}

}  // namespace detail

using Applies = std::function<bool(const Point&)>;

inline Applies everywhere() {
  return [](const Point& /*point*/) { return true; };
}

inline Applies where(const std::string& axis, const std::string& value) {
  return [=](const Point& point) { return point.is(axis, value); };
}

/// Races these strategies at the points where `applies` holds. A study calls this once for each
/// workload type, such as one a precision. `arguments` follow the point into its constructor.
template <class Workload, class... Strategies, class... Arguments>
void race(Study& study, StrategyList<Strategies...> /*strategies*/,
          const Applies& applies = everywhere(), const Arguments&... arguments) {
  (detail::declare_strategy(study, Strategies::info), ...);
#ifndef __OPTIMIZE__
  study.host_code_unoptimised = true;
#endif
#ifdef __CUDACC_DEBUG__
  study.device_code_debuggable = true;
#endif
  study.workloads.push_back(
      {applies, [=](const Point& point) -> std::unique_ptr<WorkloadAtPoint> {
         return std::make_unique<detail::WorkloadWith<Workload, Strategies...>>(point,
                                                                                arguments...);
       }});
}

}  // namespace stratbench::bench
