// The kernels of ensemble on the CPU.
#include <stratbench/ensemble/block_each.cuh>
#include <stratbench/ensemble/block_each_on_chip.cuh>
#include <stratbench/ensemble/lockstep.cuh>
#include <stratbench/ensemble/one_by_one.cuh>
#include <stratbench/ensemble/queue.cuh>
#include <stratbench/ensemble/streams.cuh>
#include <stratbench/ensemble/thread_each.cuh>
#include <stratbench/ensemble/warp_each.cuh>

#include "../loop_trials.cuh"
#include "each_strategy.hpp"

namespace stratbench::ensemble {
namespace {

using emulator::Of;
using shipping::CoinWalk;

template <class Holder>
class Ensemble : public testing::Test {};

using Strategies = testing::Types<Of<OneByOne>, Of<Streams>, Of<Lockstep>, Of<ThreadEach>,
                                  Of<WarpEach>, Of<BlockEach>, Of<Queue>, Of<BlockEachOnChip>>;
TYPED_TEST_SUITE(Ensemble, Strategies, emulator::StrategyNames<CoinWalk>);

TYPED_TEST(Ensemble, EndsEachProblemAsTheCpuDoesAndCanBeShipped) {
  using Strategy = typename TypeParam::template Strategy<CoinWalk>;
  static constexpr Knob kKnob = Strategy::info.knob;
  using Awkward = std::conditional_t<kKnob.name == nullptr, Strategy,
                                     shipping::Set<Strategy, kKnob.accepts(2) ? 2 : 64>>;
  emulator::in_several_orders([] {
    for (const auto& [problems, terms, passes] : {std::tuple{1, 700, 3}, {4, 2, 4}, {7, 130, 4}}) {
      SCOPED_TRACE(terms);
      shipping::try_shipping<shipping::EnsembleTrial>(StrategyList<Awkward>{}, problems, terms,
                                                      passes);
    }
  });
}

TEST(Queue, TakesMoreProblemsThanThereAreBlocks) {
  using Small = shipping::Set<Queue<CoinWalk>, 64>;
  shipping::try_shipping<shipping::EnsembleTrial>(StrategyList<Small>{}, 150, 9, 2);
}

TEST(BlockEachOnChip, HoldsProblemsOfVeryDifferentSizes) {
  using Strategy = BlockEachOnChip<CoinWalk>;
  const StrategyList<shipping::Set<Strategy, 32>, shipping::Set<Strategy, 96>> both;
  for (const int terms : {1000, 2500, 15'001}) {
    shipping::try_shipping<shipping::EnsembleTrial>(both, 3, terms, 4);
  }
}

TEST(ThreadEach, GoesOnWhereALaunchHadToStop) {
  shipping::try_shipping<shipping::EnsembleTrial>(StrategyList<ThreadEach<CoinWalk>>{}, 70, 5,
                                                  40'000);
}

}  // namespace
}  // namespace stratbench::ensemble
