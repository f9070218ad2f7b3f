// The kernels of event_loop on the CPU, against the records of cpu_single.
#include <stratbench/event_loop/batched_shared.cuh>
#include <stratbench/event_loop/cpu_direct.cuh>
#include <stratbench/event_loop/cpu_single.cuh>
#include <stratbench/event_loop/direct_warp.cuh>
#include <stratbench/event_loop/drawn_ahead_quick.cuh>
#include <stratbench/event_loop/graph_batch.cuh>
#include <stratbench/event_loop/graph_while.cuh>
#include <stratbench/event_loop/mapped_sync_shared.cuh>
#include <stratbench/event_loop/memcpy_sync.cuh>
#include <stratbench/event_loop/persistent_ring.cuh>
#include <stratbench/event_loop/side_by_side_direct.cuh>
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

/// Tokens hop between sites, and now and then one is lost. Many rates are 0, and the runs die out
/// at different steps. With a unit of 1, the rates add up exactly in any order.
struct Hops {
  using Sum = Highest;
  using Record = int;
  struct State {
    double key;
    uint64_t hash;
    int winner;
  };
  struct Hop {
    size_t from;
    size_t to;
  };

  size_t hops;
  size_t sites;
  double fixed_pick = -1;
  double unit = 1;

  [[nodiscard]] size_t size() const { return hops; }
  static State start() { return {1, 0, -1}; }
  [[nodiscard]] size_t cells() const { return sites + 1; }
  static int initial(size_t site) { return site % 3 == 1 ? 0 : 3; }
  [[nodiscard]] Hop item(size_t i) const {
    return {i % sites, i % 4 == 3 ? sites : bench::SplitMix::at(1, i) % sites};
  }
  static double draw(uint64_t run, uint64_t step, size_t /*i*/) { return 1.0 + run + step; }
  [[nodiscard]] double pick(uint64_t run, uint64_t step) const {
    return fixed_pick >= 0 ? fixed_pick : bench::SplitMix::for_item(run, step).uniform();
  }
  [[nodiscard]] double rate(const Hop& hop, const int* tokens) const {
    return tokens[hop.from] * (1.0 + hop.to) * unit;
  }
  static State update(State state, Sum top) {
    const auto both = static_cast<uint64_t>(top.key) + top.index;
    return {top.key, bench::SplitMix::at(state.hash, both), top.index};
  }
  static bool done(const State& state) { return state.key == 0; }
  static Record record(const State& state) { return state.winner; }
  static Hop change(const Hop& hop, const int* /*tokens*/) { return hop; }
  static void apply(const Hop& hop, int* tokens) {
    EXPECT_GT(tokens[hop.from]--, 0);
    ++tokens[hop.to];
  }
  template <class Visit>
  static void each_read(const Hop& hop, Visit visit) {
    visit(hop.from);
  }
  template <class Visit>
  static void each_changed(const Hop& hop, Visit visit) {
    visit(hop.from);
    visit(hop.to);
  }
};

template <class Holder>
class EventLoopDirect : public testing::Test {};

TYPED_TEST_SUITE(EventLoopDirect, testing::Types<Of<DirectWarp>>, emulator::StrategyNames<Hops>);

TYPED_TEST(EventLoopDirect, GivesTheEventsOfCpuDirect) {
  emulator::in_several_orders([] {
    for (const Hops hops : {Hops{1, 1}, Hops{32, 5}, Hops{33, 40}, Hops{256, 9}, Hops{257, 70}}) {
      for (const int batch : {1, 45}) {
        ASSERT_EQ(records_of<TypeParam>(hops, 100, batch),
                  records_of<Of<CpuDirect>>(hops, 100, batch))
            << hops.hops << " terms";
      }
    }
  });
}

TYPED_TEST(EventLoopDirect, NeverPicksATermWhoseRateIsZero) {
  for (const double pick : {0.0, 1.0}) {
    for (const size_t terms : {8, 20, 31, 65, 299}) {
      EXPECT_GT(records_of<TypeParam>(Hops{terms, 7, pick, 0.1}, 60, 50).size(), 10);
    }
  }
}

template <class Holder>
class EventLoopManyDirect : public testing::Test {};

TYPED_TEST_SUITE(EventLoopManyDirect, testing::Types<Of<SideBySideDirect>>,
                 emulator::StrategyNames<Hops>);

TYPED_TEST(EventLoopManyDirect, EndsEachRunAsCpuDirectDoes) {
  using Strategy = typename TypeParam::template Strategy<Hops>;
  for (const Hops hops : {Hops{4, 4}, Hops{13, 6}, Hops{32, 11}, Hops{70, 9}}) {
    const Job<Hops> job{hops, 71, [](const int* /*records*/, size_t /*count*/) {}};
    for (const int lanes : {1, 2, 4, 8, 16, 32}) {
      const Stream stream;
      Strategy strategy({job, 11}, lanes);
      const Progress<Hops>* const ends = strategy.run(stream);
      for (int run = 0; run < 11; ++run) {
        const Progress<Hops> right = CpuDirect<Hops>(job).run(nullptr, run);
        ASSERT_EQ(ends[run].events, right.events) << hops.hops << " terms, " << lanes << " lanes";
        ASSERT_EQ(ends[run].state.hash, right.state.hash);
      }
    }
    EXPECT_THROW(Strategy({job, 11}, 12), Unsupported);
  }
}

}  // namespace
}  // namespace stratbench::event_loop
