// The kernels of event_loop on the CPU, against the records of cpu_single.
#include <stratbench/event_loop/batched_shared.cuh>
#include <stratbench/event_loop/cpu_single.cuh>
#include <stratbench/event_loop/drawn_ahead_quick.cuh>
#include <stratbench/event_loop/graph_batch.cuh>
#include <stratbench/event_loop/graph_while.cuh>
#include <stratbench/event_loop/mapped_sync_shared.cuh>
#include <stratbench/event_loop/memcpy_sync.cuh>
#include <stratbench/event_loop/persistent_ring.cuh>
#include <stratbench/event_loop/side_by_side_drawn.cuh>
#include <stratbench/event_loop/speculative.cuh>

#include "../lottery.cuh"
#include "each_strategy.hpp"

namespace stratbench::event_loop {
namespace {

using emulator::Of;

/// Has a plain sum and no cells. A term reads what a distant one wrote in the step before.
struct Chain {
  struct State {
    uint64_t hash;
    int step;
  };
  using Sum = uint64_t;
  using Record = uint64_t;

  uint64_t* grids;
  size_t terms;

  [[nodiscard]] size_t size() const { return terms; }
  static State start() { return {1, 0}; }
  static size_t item(size_t i) { return i; }
  static uint64_t draw(uint64_t run, uint64_t step, size_t i) {
    return bench::SplitMix::at(run + step, i);
  }
  [[nodiscard]] Sum term(size_t i, const State& state, uint64_t drawn) const {
    const uint64_t distant = grids[state.step % 2 * terms + terms - 1 - i];
    return grids[(1 - state.step % 2) * terms + i] =
               bench::SplitMix::at(distant + drawn, state.hash);
  }
  static State update(State state, Sum sum) { return {sum, state.step + 1}; }
  static bool done(const State& /*state*/) { return false; }
  static Record record(const State& state) { return state.hash; }
};

/// Of two runs, since the first may leave something behind.
template <class Holder, class Problem>
std::vector<RecordOf<Problem>> records_of(const Problem& problem, uint64_t most_events, int batch) {
  std::vector<RecordOf<Problem>> found;
  const Job<Problem> job{problem, most_events, [&](const auto* records, size_t count) {
                           found.insert(found.end(), records, records + count);
                         }};
  const Stream stream;
  auto strategy = emulator::construct<typename Holder::template Strategy<Problem>>(job, batch);
  for (const uint64_t run : {0, 1}) strategy.run(stream, run);
  return found;
}

template <class Problem>
using PlainMappedSync = MappedSync<Problem>;
template <class Problem>
using PlainBatched = Batched<Problem>;

template <class Holder>
class EventLoop : public testing::Test {};

using Strategies =
    testing::Types<Of<PlainMappedSync>, Of<MappedSyncShared>, Of<MemcpySync>, Of<Speculative>,
                   Of<GraphBatch>, Of<GraphWhile>, Of<PlainBatched>, Of<BatchedShared>,
                   Of<DoubleBuffered>, Of<PersistentRing>, Of<DrawnAhead>>;
TYPED_TEST_SUITE(EventLoop, Strategies, emulator::StrategyNames<Lottery>);

TYPED_TEST(EventLoop, PicksTheCpusWinners) {
  struct Size {
    size_t players;
    int steps;
    int batch;
  };
  // The runs end at once, on a batch's edge, inside a batch, and after the ring has been full.
  static constexpr Size kSizes[] = {{1, 0, 4},   {7, 80, 40},  {32, 150, 200},
                                    {33, 23, 3}, {70, 60, 50}, {1100, 7, 5}};
  emulator::in_several_orders([] {
    for (const auto& [players, steps, batch] : kSizes) {
      const Lottery lottery{players, steps};
      ASSERT_EQ(records_of<TypeParam>(lottery, UINT64_MAX, batch),
                records_of<Of<CpuSingle>>(lottery, UINT64_MAX, batch))
          << players << " players";
    }
  });
}

TYPED_TEST(EventLoop, SeesWhatTheLastStepWroteAndStopsAtTheLimit) {
  emulator::in_several_orders([] {
    for (const size_t terms : {1, 31, 65, 1025}) {
      const auto grids = DeviceBuffer<uint64_t>::zeroed(2 * terms);
      const auto on_cpu = DeviceBuffer<uint64_t>::zeroed(2 * terms);
      ASSERT_EQ(records_of<TypeParam>(Chain{grids.data(), terms}, 7, 4),
                records_of<Of<CpuSingle>>(Chain{on_cpu.data(), terms}, 7, 4))
          << terms << " terms";
    }
  });
}

template <class Holder>
class EventLoopInOneWarp : public testing::Test {};

using QuickStrategies = testing::Types<Of<QuickSteps>, Of<DrawnAheadQuick>>;
TYPED_TEST_SUITE(EventLoopInOneWarp, QuickStrategies, emulator::StrategyNames<Lottery>);

TYPED_TEST(EventLoopInOneWarp, PicksTheCpusWinners) {
  emulator::in_several_orders([] {
    for (const Lottery lottery : {Lottery{1, 0}, Lottery{7, 80}, Lottery{32, 150}}) {
      for (const int batch : {3, 40, 200}) {
        ASSERT_EQ(records_of<TypeParam>(lottery, UINT64_MAX, batch),
                  records_of<Of<CpuSingle>>(lottery, UINT64_MAX, batch));
      }
    }
  });
  EXPECT_THROW(records_of<TypeParam>(Lottery{33, 1}, 1, 1), Unsupported);
}

template <class Holder>
class EventLoopManyRuns : public testing::Test {};

using SideBySides = testing::Types<Of<SideBySide>, Of<SideBySideDrawn>>;
TYPED_TEST_SUITE(EventLoopManyRuns, SideBySides, emulator::StrategyNames<Lottery>);

TYPED_TEST(EventLoopManyRuns, EndsEachRunAsTheCpuDoes) {
  for (const size_t players : {7, 40}) {
    const Job<Lottery> job{{players, 20}, 100, [](const int* /*records*/, size_t /*count*/) {}};
    const Stream stream;
    typename TypeParam::template Strategy<Lottery> strategy({job, 5});
    const Progress<Lottery>* const ends = strategy.run(stream);
    for (int run = 0; run < 5; ++run) {
      EXPECT_EQ(ends[run].events, 20);
      EXPECT_EQ(ends[run].state.winner, CpuSingle<Lottery>(job).run(nullptr, run).state.winner);
    }
  }
}

}  // namespace
}  // namespace stratbench::event_loop
