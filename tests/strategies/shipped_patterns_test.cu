// `enqueue`, `rebind` and dropped records, for the strategies of reduce_loop and compaction.
#include <stratbench/bench/compaction/pattern.cuh>
#include <stratbench/bench/reduce_loop/pattern.cuh>

#include "pattern_trials.cuh"

namespace stratbench::shipping {
namespace {

using compaction::Target;

template <class First, class... Rest>
StrategyList<Rest...> without_first(StrategyList<First, Rest...>) {
  return {};
}

TEST(Shipped, ReduceLoop) {
  const auto on_gpu = without_first(without_first(reduce_loop::Strategies<CoinWalk>{}));
  // The second is done at the start. The last has more passes than any launch of `run` does.
  for (const auto& [terms, passes] : {std::pair{5001, 30}, {100, 0}, {300'007, 9}, {70, 70'000}}) {
    SCOPED_TRACE(terms);
    if (passes < 1000) {
      EXPECT_EQ(try_shipping<LoopTrial>(on_gpu, terms, passes),
                "graph_while single_block persistent_grid persistent_cluster persistent_on_chip "
                "lookahead lookahead_shared ");
    } else {
      using namespace reduce_loop;
      try_shipping<LoopTrial>(
          StrategyList<GraphWhile<CoinWalk>, SingleBlock<CoinWalk>, PersistentGrid<CoinWalk>,
                       PersistentCluster<CoinWalk>, PersistentOnChip<CoinWalk>, Lookahead<CoinWalk>,
                       LookaheadShared<CoinWalk>>{},
          terms, passes);
    }
  }
}

TEST(Shipped, OnChipWithMoreItemsThanTheChipHolds) {
  try_shipping<LoopTrial>(StrategyList<reduce_loop::PersistentOnChip<CoinWalk>>{}, 7'000'003, 3);
}

TEST(Shipped, RebindRefusesAnotherSize) {
  reduce_loop::SingleBlock<CoinWalk> strategy({nullptr, 10, 1});
  EXPECT_THROW(strategy.rebind({nullptr, 11, 1}), std::invalid_argument);
}

TEST(Shipped, Compaction) {
  using namespace compaction;
  using P = OddValues;
  EXPECT_EQ(try_shipping<FilterTrial>(
                StrategyList<Padded<P>, Atomic<P>, ThrustCopyIf<P>, CubIf<P>, CubSelect<P>,
                             CubScan<P>, WarpAtomic<P>, BlockAtomic<P>, CountScanWrite<P>,
                             SinglePassOrdered<P>, ResidentOrdered<P>>{},
                Target::device),
            "padded atomic cub_if cub_select cub_scan warp_atomic block_atomic count_scan_write "
            "single_pass_ordered resident_ordered ");
  EXPECT_EQ(
      try_shipping<FilterTrial>(
          StrategyList<Padded<P>, MappedDirect<P>, MappedOrdered<P>, Pipelined<P>>{}, Target::host),
      "padded mapped_direct mapped_ordered ");
}

TEST(Shipped, ResidentOrderedTakesAnyArray) {
  if (!unmet_need(needs::bulk_copy).empty()) GTEST_SKIP() << "needs sm_90";
  try_resident_filters(9'000'011);
}

template <class... Each>
void expect_all_to_report(StrategyList<Each...>) {
  const auto one = [](auto* type) {
    using Strategy = std::remove_pointer_t<decltype(type)>;
    // These take only filters, which cannot find too much.
    if (std::is_same_v<Strategy, compaction::CubIf<Greedy>> ||
        std::is_same_v<Strategy, compaction::ResidentOrdered<Greedy>>)
      return;
    expect_the_greedy_item_to_be_reported<Strategy>();
  };
  (one(static_cast<Each*>(nullptr)), ...);
}

TEST(Shipped, AnItemThatFindsTooMuchIsReported) {
  expect_all_to_report(compaction::Strategies<Greedy>{});

  const DeviceBuffer<compaction::EntryOf<Greedy>> output(2 * Greedy::size());
  compaction::BlockAtomic<Greedy> strategy({{7}, Target::device, {output.data(), output.size()}});
  const Stream stream;
  strategy.enqueue(stream);
  wait(stream);
  EXPECT_THROW(strategy.throw_if_dropped(), compaction::TooManyRecords);
}

}  // namespace
}  // namespace stratbench::shipping
