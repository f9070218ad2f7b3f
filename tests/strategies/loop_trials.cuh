// The trials of solver_loop, ensemble and sums of bins, for the GPU and for the emulator. All
// arithmetic is in whole numbers, so every answer is exact.
#pragma once

#include <stratbench/ensemble/job.cuh>
#include <stratbench/reduce_loop/bins.cuh>
#include <stratbench/solver_loop/phased.cuh>

#include "pattern_trials.cuh"

namespace stratbench::shipping {

__host__ __device__ inline uint64_t mixed(uint64_t first, uint64_t second) {
  return bench::SplitMix::at(first, second);
}

/// Opts in to everything. Each phase reads what a distant item wrote in the phase before.
struct Relay {
  using State = uint64_t;
  using Sum = uint64_t;
  using Prologue = solver_loop::Prologue;
  template <int K>
  using Phase = solver_loop::Phase<K>;
  static constexpr int kPhases = 3;

  uint64_t* vectors;  ///< Four, of which the first two are private.
  size_t items;

  [[nodiscard]] size_t size() const { return items; }
  static State start() { return 1; }
  __host__ __device__ static bool done(const State& /*state*/) { return false; }

  [[nodiscard]] __host__ __device__ solver_loop::PrivateVectors<uint64_t, 2> private_vectors()
      const {
    return {{vectors, vectors + items}};
  }

  template <int K>
  __host__ __device__ Sum term(Phase<K> /*phase*/, size_t i, const State& state, uint64_t& first,
                               uint64_t& second) const {
    const size_t written = K == 1 ? 3 : 2;
    first = mixed(first + second, vectors[(5 - written) * items + items - 1 - i]);
    return vectors[written * items + i] = mixed(first + (K + 1), state);
  }

  __host__ __device__ void term(Phase<2> /*phase*/, size_t i, const State& state, uint64_t& first,
                                uint64_t& second) const {
    second += mixed(first + vectors[3 * items + items - 1 - i], state);
  }

  template <int K, class = std::enable_if_t<K != 2>>
  __host__ __device__ static State update(Phase<K> /*phase*/, State state, Sum sum) {
    return mixed(state + (K + 1), sum);
  }

  /// The loop as the contract gives it.
  [[nodiscard]] State solve_plainly(uint64_t passes) const {
    State state = start();
    const auto with_sum = [&](auto phase) {
      Sum sum = 0;
      for (size_t i = 0; i < items; ++i)
        sum += term(phase, i, state, vectors[i], vectors[items + i]);
      state = update(phase, state, sum);
    };
    with_sum(Prologue{});
    for (uint64_t pass = 0; pass < passes; ++pass) {
      with_sum(Phase<0>{});
      with_sum(Phase<1>{});
      for (size_t i = 0; i < items; ++i) term(Phase<2>{}, i, state, vectors[i], vectors[items + i]);
    }
    return state;
  }
};

class SolverTrial : public Trial {
 public:
  SolverTrial(size_t items, uint64_t passes)
      : vectors_(array<uint64_t>(4 * items)),
        expected_(4 * items),
        items_(items),
        passes_(passes) {}

  [[nodiscard]] solver_loop::Phased<Relay> job() const {
    return {{vectors_.device, items_}, passes_};
  }

  void prepare(uint64_t seed) {
    for (size_t i = 0; i < 4 * items_; ++i) expected_[i] = vectors_.host[i] = noise(seed, i);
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

  void expect_right() {
    EXPECT_EQ(last_[0].state, (Relay{expected_.data(), items_}.solve_plainly(passes_)));
    EXPECT_EQ(last_[0].passes, passes_);
    EXPECT_TRUE(std::equal(expected_.begin(), expected_.end(), vectors_.host));
  }

 private:
  Both<uint64_t> vectors_;
  std::vector<uint64_t> expected_;
  size_t items_;
  uint64_t passes_;
  PinnedBuffer<solver_loop::Progress<Relay>> last_{1};
};

/// Problems of three sizes, from `most_terms` down, which end in different passes or at the start.
class EnsembleTrial : public Trial {
 public:
  EnsembleTrial(size_t problems, size_t most_terms, int most_passes)
      : values_(array<uint64_t>(problems + most_terms)),
        most_terms_(most_terms),
        most_passes_(most_passes),
        last_(problems) {}

  [[nodiscard]] ensemble::Job<CoinWalk> job() const { return walks_over(values_.device); }

  void prepare(uint64_t seed) const {
    for (size_t i = 0; i < last_.size() + most_terms_; ++i) values_.host[i] = noise(seed, i);
    last_.fill_bytes(0);
  }

  template <class Strategy>
  void run(Strategy& strategy, cudaStream_t stream) {
    std::copy_n(strategy.run(stream), last_.size(), last_.data());
  }

  template <class Strategy>
  void enqueue(Strategy& strategy, cudaStream_t stream) {
    copy_async(last_.data(), strategy.enqueue(stream), last_.size(), stream);
  }

  void expect_right() const {
    const auto walks = walks_over(values_.host);
    for (size_t i = 0; i < walks.size(); ++i) {
      ASSERT_EQ(last_[i].hash, reduce_loop::CpuSingle<CoinWalk>(walks[i]).run().hash) << i;
    }
  }

 private:
  [[nodiscard]] ensemble::Job<CoinWalk> walks_over(const uint64_t* values) const {
    ensemble::Job<CoinWalk> walks;
    for (size_t i = 0; i < last_.size(); ++i) {
      walks.push_back(
          {values + i, most_terms_ / (1 + i % 3), most_passes_ * static_cast<int>(4 - i % 5) / 4});
    }
    return walks;
  }

  Both<uint64_t> values_;
  size_t most_terms_;
  int most_passes_;
  PinnedBuffer<CoinWalk::State> last_;
};

/// Each pass sorts the values into bins by a hash of the last pass's bins.
template <int Count>
struct Histogram {
  using State = CoinWalk::State;
  using Sum = reduce_loop::Bins<uint64_t, Count>;

  const uint64_t* values;
  size_t terms;

  [[nodiscard]] size_t size() const { return terms; }
  static State start() { return {1, 0}; }
  static bool done(const State& state) { return state.passes == 3; }

  __host__ __device__ void add_term(size_t i, const State& state, typename Sum::Adder add) const {
    add(mixed(values[i], state.hash) % Count, values[i]);
    add(Count - 1, 1);
  }

  static State update(State state, const Sum& sum) {
    for (const uint64_t bin : sum.values) state.hash = mixed(state.hash, bin);
    return {state.hash, state.passes + 1};
  }
};

template <int Count>
class BinsTrial : public Trial {
 public:
  explicit BinsTrial(size_t terms) : values_(array<uint64_t>(terms)), terms_(terms) {}

  [[nodiscard]] Histogram<Count> job() const { return {values_.device, terms_}; }

  void prepare(uint64_t seed) {
    for (size_t i = 0; i < terms_; ++i) values_.host[i] = noise(seed, i);
    last_ = {};
  }

  template <class Strategy>
  void run(Strategy& strategy, cudaStream_t stream) {
    last_ = strategy.run(stream);
  }

  /// The emulator compiles the device's `Adder`, so this does without it.
  void expect_right() const {
    auto state = Histogram<Count>::start();
    while (!Histogram<Count>::done(state)) {
      typename Histogram<Count>::Sum sum{};
      for (size_t i = 0; i < terms_; ++i) {
        sum.values[mixed(values_.host[i], state.hash) % Count] += values_.host[i];
      }
      sum.values[Count - 1] += terms_;
      state = Histogram<Count>::update(state, sum);
    }
    EXPECT_EQ(last_.hash, state.hash);
  }

 private:
  Both<uint64_t> values_;
  size_t terms_;
  CoinWalk::State last_{};
};

/// A strategy with its knob at `Setting`.
template <class Strategy, int Setting>
struct Set : Strategy {
  template <class Job>
  explicit Set(const Job& job) : Strategy(job, Setting) {}
};

}  // namespace stratbench::shipping
