// The kernels of solver_loop on the CPU.
#include <stratbench/solver_loop/graph_batch.cuh>
#include <stratbench/solver_loop/graph_while.cuh>
#include <stratbench/solver_loop/host_scalars.cuh>
#include <stratbench/solver_loop/persistent_cluster.cuh>
#include <stratbench/solver_loop/persistent_grid.cuh>
#include <stratbench/solver_loop/persistent_on_chip.cuh>
#include <stratbench/solver_loop/queued.cuh>
#include <stratbench/solver_loop/single_block.cuh>

#include "../conjugate_gradient_trials.cuh"
#include "../loop_trials.cuh"
#include "each_strategy.hpp"

namespace stratbench::solver_loop {
namespace {

using emulator::Of;
using shipping::Relay;

template <class Holder>
class SolverLoop : public testing::Test {};

using Strategies =
    testing::Types<Of<HostScalars>, Of<Queued>, Of<GraphBatch>, Of<GraphWhile>, Of<SingleBlock>,
                   Of<PersistentGrid>, Of<PersistentCluster>, Of<PersistentOnChip>>;
TYPED_TEST_SUITE(SolverLoop, Strategies, emulator::StrategyNames<Relay>);

TYPED_TEST(SolverLoop, DoesThePhasesInOrderAndCanBeShipped) {
  using Strategy = typename TypeParam::template Strategy<Relay>;
  // With 3 KiB, the chip holds only a part of the larger problems.
  using Awkward = shipping::Set<Strategy, Strategy::info.knob.accepts(3) ? 3 : 96>;
  emulator::in_several_orders([] {
    for (const auto& [items, passes] : {std::pair{0, 1}, {1, 0}, {97, 4}, {1025, 1}}) {
      SCOPED_TRACE(items);
      shipping::try_shipping<shipping::SolverTrial>(StrategyList<Awkward>{}, items, passes);
    }
  });
}

struct OwnNames {
  template <class Strategy>
  static std::string GetName(int /*index*/) {
    return Strategy::info.name;
  }
};

template <class Strategy>
class SolverLoopOfConjugateGradient : public testing::Test {};

using Solvers =
    testing::Types<SingleReductionGraph, SingleReductionGrid, OneExchangeGrid, OneExchangeCluster>;
TYPED_TEST_SUITE(SolverLoopOfConjugateGradient, Solvers, OwnNames);

TYPED_TEST(SolverLoopOfConjugateGradient, TakesTheTextbooksSteps) {
  emulator::in_several_orders([] {
    using shipping::expect_solved;
    for (const int rows : {0, 1, 2, 33}) expect_solved<TypeParam>({rows, 3, 2}, 0);
    expect_solved<TypeParam>({2, 1, 1}, 60);
    expect_solved<TypeParam>({700, 40, 7, 150}, 0);
    expect_solved<TypeParam>({1025, 1025, 3}, 4);
  });
}

TYPED_TEST(SolverLoopOfConjugateGradient, CanBeShipped) {
  shipping::try_shipping<shipping::SolveTrial>(StrategyList<TypeParam>{}, shipping::Mesh{257, 9, 4},
                                               2);
}

TYPED_TEST(SolverLoopOfConjugateGradient, ReportsABreakdown) {
  shipping::expect_a_breakdown_to_be_reported<TypeParam>();
}

TEST(OneExchange, HoldsAnyNumberOfRowsInAThread) {
  emulator::in_several_orders([] {
    for (const int rows : {513, 1537, 4096}) {
      shipping::expect_solved<OneExchangeGrid>({rows, 70, 6, 90}, 3, 2);
      shipping::expect_solved<OneExchangeCluster>({rows, 70, 6, 90}, 3, 2);
    }
    shipping::expect_solved<OneExchangeGrid>({4097, 70, 1}, 0, 2);
    shipping::expect_solved<OneExchangeGrid>({15'359, 70, 6, 90}, 3, 2);
    // Each block has more ghosts than it fetches at once.
    shipping::expect_solved<OneExchangeGrid>({4000, 4000, 8}, 3, 2);
  });
}

TEST(OneExchange, GoesOnFromWhereTheLastLaunchEnded) {
  struct InShortLaunches : OneExchangeGrid {
    InShortLaunches(const Phased<ConjugateGradient>& loop, int blocks)
        : OneExchangeGrid(loop, blocks) {
      passes_ = 2;
    }
  };
  shipping::expect_solved<InShortLaunches>({700, 40, 7}, 7);
  shipping::expect_solved<InShortLaunches>({700, 40, 7}, 0);
}

TEST(OneExchange, RefusesWhatItCannotHoldOrDidNotPlanFor) {
  using shipping::SolveTrial;
  EXPECT_THROW(OneExchangeGrid(SolveTrial({7681, 1, 1}, 1).job(), 1), TooLarge);
  EXPECT_THROW(OneExchangeCluster(SolveTrial({4097, 1, 1}, 1).job(), 2), TooLarge);
  EXPECT_THROW(OneExchangeGrid(SolveTrial({15'000, 15'000, 9}, 1).job(), 2), Unsupported);
  shipping::expect_a_stale_plan_to_be_refused<OneExchangeGrid>();
  shipping::expect_a_stale_plan_to_be_refused<OneExchangeCluster>();
}

}  // namespace
}  // namespace stratbench::solver_loop
