// The kernels of reduce_loop on the CPU. Sums are whole numbers, so every answer is exact.
#include <stratbench/bench/harness/split_mix.hpp>
#include <stratbench/reduce_loop/block_partials.cuh>
#include <stratbench/reduce_loop/cpu_single.cuh>
#include <stratbench/reduce_loop/graph_batch.cuh>
#include <stratbench/reduce_loop/graph_while.cuh>
#include <stratbench/reduce_loop/lookahead.cuh>
#include <stratbench/reduce_loop/lookahead_shared.cuh>
#include <stratbench/reduce_loop/partials_graph.cuh>
#include <stratbench/reduce_loop/persistent_cluster.cuh>
#include <stratbench/reduce_loop/persistent_grid.cuh>
#include <stratbench/reduce_loop/persistent_on_chip.cuh>
#include <stratbench/reduce_loop/queued.cuh>
#include <stratbench/reduce_loop/shared_bins.cuh>
#include <stratbench/reduce_loop/single_block.cuh>
#include <stratbench/reduce_loop/single_kernel.cuh>
#include <stratbench/reduce_loop/two_kernels.cuh>

#include "../loop_trials.cuh"
#include "each_strategy.hpp"

namespace stratbench::reduce_loop {
namespace {

using emulator::Of;

uint64_t hashed(uint64_t first, uint64_t second) { return bench::SplitMix::at(first, second); }

struct Walk {
  struct State {
    uint64_t hash;
    int passes;
  };
  using Sum = uint64_t;

  size_t terms;
  int passes;

  [[nodiscard]] size_t size() const { return terms; }
  static State start() { return {1, 0}; }
  [[nodiscard]] bool done(const State& state) const { return state.passes == passes; }
};

/// Opts in to everything. Each decision is a coin that any wrong term would toss anew.
struct Decisions : Walk {
  const uint64_t* values;

  [[nodiscard]] uint64_t item(size_t i) const { return values[i]; }
  static uint64_t coefficients(const State& state) { return state.hash; }
  static Sum term(uint64_t value, uint64_t hash) { return hashed(value, hash); }
  static bool decide(const State& /*state*/, Sum sum) { return hashed(sum, 0) % 2 == 0; }
  static State advance(State state, bool heads) {
    return {hashed(state.hash, heads ? 1 : 2), state.passes + 1};
  }
  static State update(State state, Sum sum) { return advance(state, decide(state, sum)); }
};

/// Opts in to nothing. A term reads what a distant one wrote in the pass before.
struct Stencil : Walk {
  uint64_t* grids[2];

  [[nodiscard]] Sum term(size_t i, const State& state) const {
    const uint64_t* const from = grids[state.passes % 2];
    return grids[1 - state.passes % 2][i] = hashed(from[i] + from[terms - 1 - i], state.hash);
  }
  static State update(State state, Sum sum) { return {sum, state.passes + 1}; }
};

DeviceBuffer<uint64_t> noise(size_t size) {
  DeviceBuffer<uint64_t> values(size);
  for (size_t i = 0; i < size; ++i) values[i] = hashed(7, i);
  return values;
}

/// A setting that is not the usual one, and small enough to give a small problem several blocks.
constexpr int awkward_setting(const Knob& knob) { return knob.accepts(3) ? 3 : 96; }

template <class Holder>
class ReduceLoop : public testing::Test {};

using Strategies =
    testing::Types<Of<TwoKernels>, Of<BlockPartials>, Of<SingleKernel>, Of<Queued>, Of<GraphBatch>,
                   Of<GraphWhile>, Of<SingleBlock>, Of<PersistentGrid>, Of<PersistentCluster>,
                   Of<Lookahead>, Of<LookaheadShared>, Of<PartialsGraph>, Of<PersistentOnChip>>;
TYPED_TEST_SUITE(ReduceLoop, Strategies, emulator::StrategyNames<Decisions>);

TYPED_TEST(ReduceLoop, TakesTheCpusDecisions) {
  using Strategy = typename TypeParam::template Strategy<Decisions>;
  emulator::in_several_orders([] {
    // These fill each number of register slots, and then spill over to memory.
    for (const size_t terms : {0, 1, 33, 257, 900, 2000, 7001, 20011}) {
      const auto values = noise(terms);
      const Decisions problem{{terms, terms < 1000 ? 7 : 4}, values.data()};
      auto strategy = emulator::construct<Strategy>(problem, awkward_setting(Strategy::info.knob));
      const Stream stream;
      const uint64_t expected = CpuSingle<Decisions>(problem).run().hash;
      ASSERT_EQ(strategy.run(stream).hash, expected) << terms << " terms";
      if (terms == 900) {
        ASSERT_EQ(strategy.run(stream).hash, expected) << "in a second run";
      }
    }
  });
}

TYPED_TEST(ReduceLoop, CanBeShipped) {
  using Strategy = typename TypeParam::template Strategy<shipping::CoinWalk>;
  // The emulated GPU is too small for its usual depth.
  using Shallow = std::conditional_t<Strategy::info.knob.name == nullptr, Strategy,
                                     shipping::Set<Strategy, awkward_setting(Strategy::info.knob)>>;
  for (const int passes : {0, 7})
    shipping::try_shipping<shipping::LoopTrial>(StrategyList<Shallow>{}, 300, passes);
}

TEST(Bins, AreFilledInGlobalAndInSharedMemory) {
  // The emulated GPU holds fewer than 32 copies of these.
  using P = shipping::Histogram<700>;
  for (const size_t terms : {0, 1, 1300}) {
    shipping::try_shipping<shipping::BinsTrial<700>>(
        StrategyList<GlobalAtomics<P>, SharedBins<P>, shipping::Set<SharedBins<P>, 3>>{}, terms);
  }
}

TEST(LookaheadShared, TakesSeveralItemsAtOnceFromALargeInput) {
  emulator::in_several_orders([] {
    const auto values = noise(200003);
    const Decisions problem{{values.size(), 3}, values.data()};
    const Stream stream;
    EXPECT_EQ(LookaheadShared<Decisions>(problem, 2).run(stream).hash,
              CpuSingle<Decisions>(problem).run().hash);
  });
}

/// Items of any size, whose every byte counts.
template <size_t Bytes>
struct OfBytes : Walk {
  using Item = std::array<uint8_t, Bytes>;

  const uint64_t* values;

  [[nodiscard]] Item item(size_t i) const {
    Item bytes{};
    for (size_t k = 0; k < Bytes; ++k) bytes[k] = static_cast<uint8_t>((values[i] >> k % 57) + k);
    return bytes;
  }
  static Sum term(const Item& bytes, const State& state) {
    uint64_t hash = state.hash;
    for (const uint8_t byte : bytes) hash = hash * 31 + byte;
    return hashed(hash, 0);
  }
  static State update(State state, Sum sum) { return {sum, state.passes + 1}; }
};

template <size_t Bytes>
void expect_held_on_chip(std::initializer_list<size_t> sizes) {
  for (const size_t terms : sizes) {
    const auto values = noise(terms);
    const OfBytes<Bytes> problem{{terms, 2}, values.data()};
    const Stream stream;
    EXPECT_EQ(PersistentOnChip(problem).run(stream).hash, CpuSingle(problem).run().hash)
        << terms << " items of " << Bytes;
  }
}

TEST(PersistentOnChip, HoldsItemsInRegistersAndSharedMemoryAndReadsTheRest) {
  expect_held_on_chip<3>({50'001, 110'001});
  expect_held_on_chip<24>({28'000, 190'001});
  expect_held_on_chip<32>({99'001, 160'001});
  expect_held_on_chip<800>({5001});
}

TYPED_TEST(ReduceLoop, SeesWhatTheLastPassWrote) {
  using Strategy = typename TypeParam::template Strategy<Stencil>;
  if (std::is_same_v<Strategy, Lookahead<Stencil>> ||
      std::is_same_v<Strategy, LookaheadShared<Stencil>>) {
    GTEST_SKIP() << "its terms must not write";
  }
  if (std::is_same_v<Strategy, PersistentOnChip<Stencil>>) GTEST_SKIP() << "it needs items";
  emulator::in_several_orders([] {
    for (const size_t terms : {1, 97, 1025, 13001}) {
      const std::array grids = {noise(terms), noise(terms), noise(terms), noise(terms)};
      const Stencil problem{{terms, 3}, {grids[0].data(), grids[1].data()}};
      const Stencil on_cpu{{terms, 3}, {grids[2].data(), grids[3].data()}};
      auto strategy = emulator::construct<Strategy>(problem, awkward_setting(Strategy::info.knob));
      const Stream stream;
      ASSERT_EQ(strategy.run(stream).hash, CpuSingle<Stencil>(on_cpu).run().hash)
          << terms << " terms";
      ASSERT_EQ(grids[1].to_vector(), grids[3].to_vector());
    }
  });
}

}  // namespace
}  // namespace stratbench::reduce_loop
