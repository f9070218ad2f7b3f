// What the study's own checks cannot reach: slow sinks, failing sinks, and keys that tie.
#include <stratbench/bench/event_loop/pattern.cuh>

#include <gtest/gtest.h>

#include <chrono>
#include <thread>

#include "lottery.cuh"

namespace stratbench::event_loop {
namespace {

using namespace std::chrono_literals;

template <class Strategy>
std::vector<int> winners(const Lottery& lottery, const std::function<void()>& on_batch = [] {}) {
  std::vector<int> found;
  const Job<Lottery> job{lottery, UINT64_MAX, [&](const int* records, size_t count) {
                           on_batch();
                           found.insert(found.end(), records, records + count);
                         }};
  const Stream stream;
  if constexpr (Strategy::info.knob.name != nullptr) {
    Strategy(job, 40).run(stream);
  } else {
    Strategy(job).run(stream);
  }
  return found;
}

template <class Strategy>
class EventLoop : public testing::Test {
  void SetUp() override {
    if (const auto reason = unmet_need(Strategy::info.needs); !reason.empty())
      GTEST_SKIP() << reason;
  }
};

using GpuStrategies =
    testing::Types<MappedSync<Lottery>, MemcpySync<Lottery>, Speculative<Lottery>,
                   GraphBatch<Lottery>, GraphWhile<Lottery>, Batched<Lottery>,
                   DoubleBuffered<Lottery>, PersistentRing<Lottery>, DrawnAhead<Lottery>,
                   QuickSteps<Lottery>, DrawnAheadQuick<Lottery>>;
TYPED_TEST_SUITE(EventLoop, GpuStrategies);

TYPED_TEST(EventLoop, BreaksTiesAndEndsAsTheCpuDoes) {
  for (const size_t players : {1, 7, 32, 33, 1100}) {
    if (players > kWarp && (TypeParam::info.needs & needs::warp_reduce) != 0) continue;
    // At once, inside a batch, and on a batch's edge.
    for (const int steps : {0, 59, 80}) {
      const Lottery lottery{players, steps};
      const std::vector<int> expected = winners<CpuSingle<Lottery>>(lottery);
      ASSERT_EQ(expected.size(), static_cast<size_t>(steps));
      EXPECT_EQ(winners<TypeParam>(lottery), expected) << players << " players";
    }
  }
}

TYPED_TEST(EventLoop, LosesNothingToASlowSink) {
  const Lottery lottery{20, 400};
  EXPECT_EQ(winners<TypeParam>(lottery, [] { std::this_thread::sleep_for(500us); }),
            winners<CpuSingle<Lottery>>(lottery));
}

TYPED_TEST(EventLoop, PassesOnASinksError) {
  EXPECT_THROW(winners<TypeParam>({20, 400}, [] { throw std::length_error("disk full"); }),
               std::length_error);
}

TYPED_TEST(EventLoop, RunsAnotherJobAfterRebind) {
  std::vector<int> found;
  TypeParam strategy({{20, 5}, UINT64_MAX, [](const int*, size_t) {}});
  const Stream stream;
  strategy.run(stream);
  strategy.rebind({{20, 90}, UINT64_MAX, [&](const int* records, size_t count) {
                     found.insert(found.end(), records, records + count);
                   }});
  strategy.run(stream);
  EXPECT_EQ(found, winners<CpuSingle<Lottery>>({20, 90}));
}

TEST(PersistentRing, ReturnsWithinHalfASecondOfAStalledSink) {
  const Lottery lottery{20, 2000};
  int batches = 0;
  std::chrono::duration<double> resident{};
  const auto stall_once = [&] {
    if (++batches != 3) return;
    const auto start = std::chrono::steady_clock::now();
    STRATBENCH_CHECK(cudaDeviceSynchronize());
    resident = std::chrono::steady_clock::now() - start;
  };
  EXPECT_EQ(winners<PersistentRing<Lottery>>(lottery, stall_once),
            winners<CpuSingle<Lottery>>(lottery));
  EXPECT_GT(resident, 50ms);
  EXPECT_LT(resident, 500ms);
}

}  // namespace
}  // namespace stratbench::event_loop
