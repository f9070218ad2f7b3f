// The kernels of compaction on the CPU, against a plain loop.
#include <stratbench/bench/harness/split_mix.hpp>
#include <stratbench/compaction/atomic.cuh>
#include <stratbench/compaction/block_atomic.cuh>
#include <stratbench/compaction/count_scan_write.cuh>
#include <stratbench/compaction/mapped_direct.cuh>
#include <stratbench/compaction/mapped_ordered.cuh>
#include <stratbench/compaction/padded.cuh>
#include <stratbench/compaction/pipelined.cuh>
#include <stratbench/compaction/single_pass_ordered.cuh>
#include <stratbench/compaction/warp_atomic.cuh>

#include <array>

#include "../pattern_trials.cuh"
#include "each_strategy.hpp"

namespace stratbench::compaction {
namespace {

using emulator::Of;

/// An item finds as many records as its count says.
template <size_t Words>
struct Planted {
  using Record = std::array<uint32_t, Words>;
  static constexpr int kMost = 3;

  const uint8_t* counts;
  size_t items;

  [[nodiscard]] size_t size() const { return items; }
  void produce(size_t item, Found<Record, kMost>& found) const {
    for (size_t slot = 0; slot < counts[item]; ++slot) {
      Record record{};
      for (size_t word = 0; word < Words; ++word)
        record[word] = (item * kMost + slot) * Words + word;
      found.add(record);
    }
  }
};

/// The same without tags. With one small record at most, its tiles are kept in registers.
template <class Value, int Most>
struct Bare {
  using Record = Value;
  static constexpr int kMost = Most;
  static constexpr bool kTagged = false;

  const uint8_t* counts;
  size_t items;

  [[nodiscard]] size_t size() const { return items; }
  void produce(size_t item, Found<Record, kMost>& found) const {
    for (int slot = 0; slot < std::min<int>(counts[item], kMost); ++slot)
      found.add(item * kMost + slot);
  }
};

/// Bare records are listed with item 0.
template <class Problem>
using Records = std::vector<std::pair<uint64_t, RecordOf<Problem>>>;

template <class Problem>
Records<Problem> by_plain_loop(const Problem& problem) {
  Records<Problem> records;
  for (size_t item = 0; item < problem.size(); ++item) {
    const auto found = found_by(problem, item, problem.size());
    for (int slot = 0; slot < found.count(); ++slot) {
      records.emplace_back(kIsTagged<Problem> ? item : 0, found[slot]);
    }
  }
  return records;
}

/// Runs the strategy twice, into an output that has room for just `capacity` records.
template <class Strategy, class Problem>
Records<Problem> by_strategy(const Problem& problem, size_t capacity) {
  const PinnedBuffer<EntryOf<Problem>> output(capacity);
  auto strategy =
      emulator::construct<Strategy>(Job<Problem>{problem, Target::host, {output.data(), capacity}},
                                    Strategy::info.knob.accepts(3) ? 3 : 64);
  const Stream stream;
  if (problem.size() < 1000) strategy.run(stream);
  output.fill_bytes(emulator::kUnwritten);
  const auto answer = strategy.run(stream);

  Records<Problem> records;
  if constexpr ((Strategy::info.gives_up & gives_up::dense_output) != 0) {
    for (size_t place = 0; place < problem.size() * Problem::kMost; ++place) {
      const size_t item = place / Problem::kMost;
      if (place % Problem::kMost >= answer.counts[item]) continue;
      records.emplace_back(kIsTagged<Problem> ? item : 0, answer.records[place]);
    }
  } else if constexpr (kIsTagged<Problem>) {
    for (size_t i = 0; i < answer; ++i) records.emplace_back(output[i].item, output[i].record);
  } else {
    for (size_t i = 0; i < answer; ++i) records.emplace_back(0, output[i]);
  }
  if ((Strategy::info.gives_up & gives_up::order) != 0) std::sort(records.begin(), records.end());
  return records;
}

DeviceBuffer<uint8_t> planted_counts(size_t items, double density) {
  DeviceBuffer<uint8_t> counts(items);
  bench::SplitMix random(items);
  for (size_t i = 0; i < items; ++i)
    counts[i] = random.uniform() < density ? 1 + random.below(3) : 0;
  return counts;
}

template <class Holder, class Problem>
void expect_the_plain_loops_records(size_t items, double density) {
  const auto counts = planted_counts(items, density);
  const Problem problem{counts.data(), items};
  const Records<Problem> expected = by_plain_loop(problem);
  using Strategy = typename Holder::template Strategy<Problem>;
  EXPECT_EQ(by_strategy<Strategy>(problem, expected.size()), expected)
      << items << " items at density " << density;
}

template <class Holder>
class Compaction : public testing::Test {};

using Strategies =
    testing::Types<Of<Padded>, Of<Atomic>, Of<WarpAtomic>, Of<BlockAtomic>, Of<MappedDirect>,
                   Of<CountScanWrite>, Of<SinglePassOrdered>, Of<MappedOrdered>, Of<Pipelined>>;
TYPED_TEST_SUITE(Compaction, Strategies, emulator::StrategyNames<Planted<1>>);

TYPED_TEST(Compaction, FindsThePlainLoopsRecords) {
  emulator::in_several_orders([] {
    for (const size_t items : {0, 1, 33, 48, 257, 1025}) {
      for (const double density : {0.0, 0.3, 1.0}) {
        expect_the_plain_loops_records<TypeParam, Planted<1>>(items, density);
      }
      // A record of two 8-byte words cannot leave in 16-byte stores.
      expect_the_plain_loops_records<TypeParam, Planted<3>>(items, 0.5);
    }
    // More tiles than run at once, than a block looks back at, and than fit one chunk.
    expect_the_plain_loops_records<TypeParam, Planted<1>>(100001, 0.01);
  });
}

TYPED_TEST(Compaction, FindsBareRecords) {
  emulator::in_several_orders([] {
    // A warp takes 1,536 items of the first kind.
    for (const size_t items : {0, 1, 1535, 1537, 7001}) {
      expect_the_plain_loops_records<TypeParam, Bare<uint32_t, 1>>(items, items % 3 == 1 ? 1 : 0.3);
    }
    expect_the_plain_loops_records<TypeParam, Bare<uint16_t, 3>>(1025, 0.5);
  });
}

TYPED_TEST(Compaction, CanBeShipped) {
  using Strategy = typename TypeParam::template Strategy<shipping::OddValues>;
  const std::string_view name = Strategy::info.name;
  const bool host_only = name == "pipelined" || name.substr(0, 6) == "mapped";
  shipping::try_shipping<shipping::FilterTrial>(StrategyList<Strategy>{},
                                                host_only ? Target::host : Target::device);
  shipping::expect_the_greedy_item_to_be_reported<
      typename TypeParam::template Strategy<shipping::Greedy>>();
}

template <class Holder>
class CompactionOfFilters : public testing::Test {};

TYPED_TEST_SUITE(CompactionOfFilters, testing::Types<Of<ResidentOrdered>>,
                 emulator::StrategyNames<shipping::OddValues>);

TYPED_TEST(CompactionOfFilters, TakesAnyArrayAndCanBeShipped) {
  using Strategy = typename TypeParam::template Strategy<shipping::OddValues>;
  emulator::in_several_orders([] { shipping::try_resident_filters(460'001); });
  shipping::try_shipping<shipping::FilterTrial>(StrategyList<Strategy>{}, Target::device);
}

TYPED_TEST(Compaction, DoesNotOverrunAnOutputThatIsTooSmall) {
  using Strategy = typename TypeParam::template Strategy<Planted<1>>;
  if ((Strategy::info.gives_up & gives_up::dense_output) != 0) GTEST_SKIP() << "it owns its output";
  emulator::in_several_orders([] {
    const auto counts = planted_counts(700, 1);
    for (const size_t capacity : {0, 777}) {
      EXPECT_THROW(by_strategy<Strategy>(Planted<1>{counts.data(), 700}, capacity), OutputTooSmall);
      using Small = Bare<uint32_t, 1>;
      EXPECT_THROW(by_strategy<typename TypeParam::template Strategy<Small>>(
                       Small{counts.data(), 700}, capacity / 2),
                   OutputTooSmall);
    }
  });
}

}  // namespace
}  // namespace stratbench::compaction
