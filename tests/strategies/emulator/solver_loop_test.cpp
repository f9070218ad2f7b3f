// The kernels of solver_loop on the CPU.
#include <stratbench/solver_loop/graph_batch.cuh>
#include <stratbench/solver_loop/graph_while.cuh>
#include <stratbench/solver_loop/host_scalars.cuh>
#include <stratbench/solver_loop/persistent_cluster.cuh>
#include <stratbench/solver_loop/persistent_grid.cuh>
#include <stratbench/solver_loop/persistent_on_chip.cuh>
#include <stratbench/solver_loop/queued.cuh>
#include <stratbench/solver_loop/single_block.cuh>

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

}  // namespace
}  // namespace stratbench::solver_loop
