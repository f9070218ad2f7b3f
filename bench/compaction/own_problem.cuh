// Races the strategies of compaction on a user's problem, against a plain loop on the CPU.
#pragma once

#include <stratbench/bench/compaction/own_source.cuh>
#include <stratbench/bench/compaction/pattern.cuh>
#include <stratbench/bench/compaction/workload.cuh>

namespace stratbench::compaction {

template <class Problem>
class OwnWorkload : public Workload<OwnSource<Problem>> {
 public:
  using Workload<OwnSource<Problem>>::Workload;

  std::vector<bench::PointCondition> conditions() const {
    return this->source_.checked().conditions();
  }

  template <class Strategy>
  std::unique_ptr<bench::StrategyInstance> watched(
      std::unique_ptr<bench::StrategyInstance> instance) {
    return this->source_.checked().watched(Strategy::info, std::move(instance));
  }
};

/// `make(point, arrays)` returns the problem, and `numbers(record)` what to check of a record.
/// `yours` lists any strategies of your own, which race beside ours, or is a `bench::Only`. It adds
/// the axis `target`.
template <class Make, class Numbers, class Yours = StrategyList<>>
void race_problem(bench::Study& study, Make make, Numbers numbers, bench::Tolerance tolerance = {},
                  Yours yours = {}) {
  using Problem = decltype(bench::made_by(make));
  if constexpr (is_complete<Problem>()) {
    study.add_missing(target_axis());
    bench::add_own_problem<OwnWorkload<Problem>>(
        study, Strategies<Problem>{}, yours,
        bench::checking::Recipe<Problem, RecordOf<Problem>>{make, numbers, tolerance});
  }
}

}  // namespace stratbench::compaction
