// The trials of reduce_loop and compaction, for the GPU and for the emulator.
#pragma once

#include <stratbench/compaction/delivery.cuh>
#include <stratbench/compaction/filter.cuh>
#include <stratbench/compaction/resident_ordered.cuh>
#include <stratbench/reduce_loop/cpu_single.cuh>

#include <algorithm>
#include <cstring>
#include <vector>

#include "shipping.cuh"

namespace stratbench::shipping {

/// Each decision is a coin that any wrong term would toss anew.
struct CoinWalk {
  struct State {
    uint64_t hash;
    int passes;
  };
  using Sum = uint64_t;

  const uint64_t* values;
  size_t terms;
  int passes;

  [[nodiscard]] size_t size() const { return terms; }
  static State start() { return {1, 0}; }
  [[nodiscard]] __host__ __device__ uint64_t item(size_t i) const { return values[i]; }
  [[nodiscard]] __host__ __device__ bool done(const State& state) const {
    return state.passes == passes;
  }
  __host__ __device__ static Sum term(uint64_t value, const State& state) {
    return (value * state.hash) >> 7U;
  }
  __host__ __device__ static bool decide(const State& /*state*/, Sum sum) { return sum % 7 < 3; }
  __host__ __device__ static State advance(State state, bool heads) {
    return {state.hash * 0x9E3779B97F4A7C15 + (heads ? 2 : 4), state.passes + 1};
  }
  __host__ __device__ static State update(State state, Sum sum) {
    return advance(state, decide(state, sum));
  }
};

class LoopTrial : public Trial {
 public:
  LoopTrial(size_t terms, int passes)
      : values_(array<uint64_t>(terms)), on_host_{values_.host, terms, passes} {}

  [[nodiscard]] CoinWalk job() const { return {values_.device, on_host_.terms, on_host_.passes}; }

  void prepare(uint64_t seed) const {
    for (size_t i = 0; i < on_host_.terms; ++i) values_.host[i] = noise(seed, i);
    last_[0] = {};
  }

  template <class Strategy>
  void run(Strategy& strategy, cudaStream_t stream) {
    last_[0] = strategy.run(stream);
  }

  template <class Strategy>
  void enqueue(Strategy& strategy, cudaStream_t stream) {
    copy_async(last_.data(), strategy.enqueue(stream), 1, stream);
  }

  void expect_right() const {
    EXPECT_EQ(last_[0].hash, reduce_loop::CpuSingle<CoinWalk>(on_host_).run().hash);
  }

 private:
  Both<uint64_t> values_;
  CoinWalk on_host_;
  PinnedBuffer<CoinWalk::State> last_{1};
};

struct IsOdd {
  __host__ __device__ bool operator()(uint32_t value) const { return value % 2 == 1; }
};
using OddValues = compaction::Filter<uint32_t, IsOdd>;

class FilterTrial : public Trial {
  static constexpr size_t kItems = 30011;

 public:
  explicit FilterTrial(compaction::Target target) : target_(target) {}

  [[nodiscard]] compaction::Job<OddValues> job() const {
    return {{values_.device, kItems, {}}, target_, {kept_.data(), kItems}};
  }

  void prepare(uint64_t seed) const {
    for (size_t i = 0; i < kItems; ++i) values_.host[i] = noise(seed, i);
    kept_.fill_bytes(0);
    count_[0] = 0;
    counts_.fill_bytes(0);
  }

  template <class Strategy>
  void run(Strategy& strategy, cudaStream_t stream) {
    collect<Strategy>(strategy.run(stream), stream);
  }

  template <class Strategy>
  void enqueue(Strategy& strategy, cudaStream_t stream) {
    collect<Strategy>(strategy.enqueue(stream), stream);
  }

  void expect_right() const {
    std::vector<uint32_t> expected;
    std::copy_if(values_.host, values_.host + kItems, std::back_inserter(expected), IsOdd{});
    std::vector<uint32_t> found;
    for (size_t i = 0; i < kItems; ++i) {
      if (i < count_[0] || counts_[i] == 1) found.push_back(kept_[i]);
    }
    if (!is_ordered_) {
      std::sort(found.begin(), found.end());
      std::sort(expected.begin(), expected.end());
    }
    EXPECT_EQ(found, expected);
  }

 private:
  template <class Strategy, class Answer>
  void collect(const Answer& answer, [[maybe_unused]] cudaStream_t stream) {
    is_ordered_ = (Strategy::info.gives_up & gives_up::order) == 0;
    if constexpr (std::is_integral_v<Answer>) {
      count_[0] = answer;
    } else if constexpr (std::is_pointer_v<Answer>) {
      copy_async(count_.data(), answer, 1, stream);
    } else {
      copy_async(kept_.data(), answer.records, kItems, stream);
      copy_async(counts_.data(), answer.counts, kItems, stream);
    }
  }

  compaction::Target target_;
  bool is_ordered_ = false;
  Both<uint32_t> values_ = array<uint32_t>(kItems);
  PinnedBuffer<uint32_t> kept_{kItems};
  PinnedBuffer<compaction::Count> count_{1};
  PinnedBuffer<uint8_t> counts_{kItems};  ///< Only `padded` has these.
};

template <class Word, int Words>
struct Value {
  Word words[Words];
};

struct FirstWordBelow {
  unsigned limit;

  template <class Any>
  __host__ __device__ bool operator()(const Any& value) const {
    return value.words[0] % 100 < limit;
  }
};

/// The array starts `skipped` values into its allocation, and the output has just enough room.
template <class Word, int Words>
void expect_filtered_in_order(size_t items, unsigned percent, size_t skipped, int block) {
  SCOPED_TRACE(std::to_string(items) + " values of " + std::to_string(sizeof(Word) * Words));
  using Each = Value<Word, Words>;
  using Problem = compaction::Filter<Each, FirstWordBelow>;
  const FirstWordBelow test{percent};
  std::vector<Each> values(skipped + items);
  for (size_t i = 0; i < values.size() * Words; ++i) {
    values[i / Words].words[i % Words] = static_cast<Word>(noise(items, i));
  }
  std::vector<Each> expected;
  std::copy_if(values.begin() + skipped, values.end(), std::back_inserter(expected), test);

  const auto array = DeviceBuffer<Each>::copy_of(values);
  const auto filter_into = [&](const DeviceBuffer<Each>& output) {
    compaction::ResidentOrdered<Problem> strategy({{array.data() + skipped, items, test},
                                                   compaction::Target::device,
                                                   {output.data(), output.size()}},
                                                  block);
    const Stream stream;
    return strategy.run(stream);
  };
  const DeviceBuffer<Each> output(expected.size());
  ASSERT_EQ(filter_into(output), expected.size());
  if (expected.empty()) return;
  EXPECT_EQ(std::memcmp(output.to_vector().data(), expected.data(), output.bytes()), 0);
  EXPECT_THROW(filter_into(DeviceBuffer<Each>(expected.size() / 2)), compaction::OutputTooSmall);
}

/// `many` small values take each block more than once round its ring.
inline void try_resident_filters(size_t many) {
  for (const size_t items : {0, 1, 511, 512, 8193}) {
    expect_filtered_in_order<uint32_t, 1>(items, 100, 0, 32);
  }
  for (const unsigned percent : {0, 30})
    expect_filtered_in_order<uint32_t, 1>(many, percent, 0, 512);
  expect_filtered_in_order<uint32_t, 1>(many / 8, 50, 1, 64);
  expect_filtered_in_order<uint8_t, 1>(many / 8, 50, 0, 96);
  expect_filtered_in_order<uint16_t, 3>(many / 8, 50, 0, 512);
  expect_filtered_in_order<uint64_t, 8>(many / 16, 50, 0, 512);
}

/// One item finds a record too many.
struct Greedy {
  using Record = int;
  static constexpr int kMost = 2;

  size_t greedy_item;

  static size_t size() { return 3000; }
  __host__ __device__ void produce(size_t item, compaction::Found<Record, kMost>& found) const {
    for (int record = 0; record < (item == greedy_item ? 3 : 2); ++record) found.add(record);
  }
};

template <class Strategy>
void expect_the_greedy_item_to_be_reported() {
  SCOPED_TRACE(Strategy::info.name);
  const PinnedBuffer<compaction::EntryOf<Greedy>> output(3 * Greedy::size());
  compaction::Job<Greedy> job{{1234}, compaction::Target::host, {output.data(), output.size()}};
  const Stream stream;
  Strategy strategy(job);
  try {
    strategy.run(stream);
    ADD_FAILURE() << "no error";
  } catch (const compaction::TooManyRecords& error) {
    EXPECT_EQ(error.item, 1234U);
  }
  job.problem.greedy_item = Greedy::size();
  strategy.rebind(job);
  EXPECT_NO_THROW(strategy.run(stream));
}

}  // namespace stratbench::shipping
