// What the study's own checks cannot reach: an output that is too small, and counts past 2^31.
#include <stratbench/bench/compaction/pattern.cuh>

#include <gtest/gtest.h>

namespace stratbench::compaction {
namespace {

/// Every item finds 1, 2, 3 and 4.
struct AlwaysFour {
  using Record = uint8_t;
  static constexpr int kMost = 4;

  size_t items;

  size_t size() const { return items; }
  __host__ __device__ void produce(size_t, Found<Record, kMost>& found) const {
    for (Record record = 1; record <= kMost; ++record) found.add(record);
  }
};

using Entry = TaggedOf<AlwaysFour>;

template <class Test, class... Each>
void for_dense_strategies(StrategyList<Each...>, Test test) {
  const auto one = [&](auto* strategy) {
    using Strategy = std::remove_pointer_t<decltype(strategy)>;
    if constexpr ((Strategy::info.gives_up & gives_up::dense_output) == 0) {
      SCOPED_TRACE(Strategy::info.name);
      try {
        test(strategy);
      } catch (const Unsupported&) {
        // The callers count the strategies that ran.
      }
    }
  };
  (one(static_cast<Each*>(nullptr)), ...);
}

TEST(Compaction, AnOutputThatIsTooSmallIsReportedAndNotOverrun) {
  constexpr size_t kItems = 5000;
  const Stream stream;
  const PinnedBuffer<Entry> output(4 * kItems);
  int ran = 0;
  for (const Target target : {Target::host, Target::device}) {
    for (const size_t capacity : {size_t{0}, size_t{777}, 4 * kItems - 1}) {
      for_dense_strategies(Strategies<AlwaysFour>{}, [&](auto* type) {
        output.fill_bytes(0xFF);
        std::remove_pointer_t<decltype(type)> strategy(
            {{kItems}, target, {output.data(), capacity}});
        try {
          strategy.run(stream);
          ADD_FAILURE() << "no error";
        } catch (const OutputTooSmall& error) {
          EXPECT_EQ(error.needed, 4 * kItems);
        }
        STRATBENCH_CHECK(cudaDeviceSynchronize());
        for (size_t i = capacity; i < output.size(); ++i) ASSERT_EQ(output[i].item, UINT64_MAX);
        ++ran;
      });
    }
  }
  EXPECT_EQ(ran, 3 * (12 + 8));
}

__host__ __device__ Count fingerprint(uint64_t item, uint64_t record) {
  const Count mixed = (4 * item + record) * 0x9E3779B97F4A7C15;
  return mixed ^ mixed >> 29U;
}

/// The first sum is zero if the records are the right ones; the second, if they are in order too.
__global__ void compare_with_expected(const Entry* entries, size_t count, Count* sums) {
  Count difference = 0;
  Count misplaced = 0;
  for (size_t i = grid_thread(); i < count; i += grid_threads()) {
    const Count gap =
        fingerprint(entries[i].item, entries[i].record) - fingerprint(i / 4, i % 4 + 1);
    difference += gap;
    misplaced += gap != 0;
  }
  atomicAdd(&sums[0], difference);
  atomicAdd(&sums[1], misplaced);
}

TEST(Compaction, CountsPastTwoToThe31) {
  constexpr size_t kItems = (size_t{1} << 29U) + 12345;
  size_t free = 0;
  size_t total = 0;
  STRATBENCH_CHECK(cudaMemGetInfo(&free, &total));
  if (free < 5 * kItems * sizeof(Entry)) GTEST_SKIP() << "needs 43 GB of free GPU memory";

  const Stream stream;
  const DeviceBuffer<Entry> output(4 * kItems);
  int ran = 0;
  for_dense_strategies(Strategies<AlwaysFour>{}, [&](auto* type) {
    using Strategy = std::remove_pointer_t<decltype(type)>;
    Strategy strategy({{kItems}, Target::device, {output.data(), output.size()}});
    output.fill_bytes(0xFF);
    EXPECT_EQ(strategy.run(stream), 4 * kItems);
    const auto sums = DeviceBuffer<Count>::zeroed(2);
    launch(compare_with_expected, {1024, 256}, nullptr, output.data(), output.size(), sums.data());
    EXPECT_EQ(sums.to_vector()[0], 0U);
    const bool ordered = (Strategy::info.gives_up & gives_up::order) == 0;
    EXPECT_TRUE(!ordered || sums.to_vector()[1] == 0);
    ++ran;
  });
  EXPECT_GE(ran, 5);
}

}  // namespace
}  // namespace stratbench::compaction
