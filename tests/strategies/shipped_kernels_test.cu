// `enqueue` and `rebind`, for the strategies of fusion, nested_loop and staging.
#include <stratbench/fusion/cpu_threads.cuh>
#include <stratbench/fusion/cublas_graph.cuh>
#include <stratbench/fusion/fused_cooperative.cuh>
#include <stratbench/fusion/fused_registers.cuh>
#include <stratbench/fusion/monolithic_capped.cuh>
#include <stratbench/fusion/stages_dependent.cuh>
#include <stratbench/fusion/stages_graph.cuh>
#include <stratbench/nested_loop/all_parallel.cuh>
#include <stratbench/nested_loop/cooperative.cuh>
#include <stratbench/nested_loop/cpu_single.cuh>
#include <stratbench/nested_loop/dependent_launch.cuh>
#include <stratbench/nested_loop/dynamic_parallelism.cuh>
#include <stratbench/nested_loop/graph.cuh>
#include <stratbench/nested_loop/host_prologue.cuh>
#include <stratbench/nested_loop/single_block.cuh>
#include <stratbench/nested_loop/single_thread.cuh>
#include <stratbench/staging/constant.cuh>
#include <stratbench/staging/global_graph.cuh>
#include <stratbench/staging/global_resident.cuh>
#include <stratbench/staging/read_only.cuh>
#include <stratbench/staging/shared_graph.cuh>
#include <stratbench/staging/shared_per_launch.cuh>
#include <stratbench/staging/shared_resident.cuh>

#include <thread>

#include "shipping.cuh"

namespace stratbench::shipping {
namespace {

class FitTrial : public Trial {
  static constexpr size_t kSeries = 77;
  static constexpr size_t kValues = fusion::kSamples * kSeries;

 public:
  static constexpr int kBasis = 4;
  using Job = fusion::Job<double, kBasis>;

  Job job() const {
    Job job{{}, {y_.device, sigma_.device, beta_.device, chi2_.device, kSeries}};
    for (int i = 0; i < fusion::kSamples * kBasis; ++i)
      job.design.push_back(cos(0.05 * (i / kBasis) * (i % kBasis)));
    return job;
  }

  template <class Strategy>
  static void rebind(Strategy& strategy, const Job& job) {
    strategy.rebind(job.series);
  }

  void prepare(uint64_t seed) const {
    for (size_t i = 0; i < kValues; ++i) {
      y_.host[i] = noise(seed, i) % 100;
      sigma_.host[i] = 1 + noise(seed, kValues + i) % 3;
    }
  }

  void expect_right() const {
    std::vector<double> beta(kBasis * kSeries);
    std::vector<double> chi2(kSeries);
    fusion::CpuThreads<double, kBasis>(
        {job().design, {y_.host, sigma_.host, beta.data(), chi2.data(), kSeries}})
        .run();
    for (size_t i = 0; i < beta.size(); ++i) ASSERT_NEAR(beta_.host[i], beta[i], 1e-9) << i;
    for (size_t i = 0; i < kSeries; ++i) ASSERT_NEAR(chi2_.host[i], chi2[i], 1e-9 * chi2[i]) << i;
  }

 private:
  Both<double> y_ = array<double>(kValues);
  Both<double> sigma_ = array<double>(kValues);
  Both<double> beta_ = array<double>(kBasis * kSeries);
  Both<double> chi2_ = array<double>(kSeries);
};

template <template <class, int> class... Each>
using Fits = StrategyList<Each<double, FitTrial::kBasis>...>;

TEST(Shipped, Fusion) {
  using namespace fusion;
  EXPECT_EQ(try_shipping<FitTrial>(
                Fits<Monolithic, MonolithicCapped, KernelPerStage, StagesGraph, StagesDependent,
                     Cublas, CublasGraph, FusedCooperative, FusedRegisters>{}),
            "monolithic monolithic_capped kernel_per_stage stages_graph stages_dependent cublas "
            "cublas_graph fused_cooperative fused_registers ");
}

/// The job has no input, so a replay is known by its restoring the spoilt outputs.
class RuleTrial : public Trial {
  static constexpr int kNodes = 100;

 public:
  nested_loop::Job job() const { return {kNodes, nodes_.device}; }

  void prepare(uint64_t) const {
    std::fill_n(nodes_.host, kNodes, nested_loop::Node{9, 9});
    integrals_[0] = {};
  }

  template <class Strategy>
  void run(Strategy& strategy, cudaStream_t stream) {
    integrals_[0] = strategy.run(stream);
  }

  template <class Strategy>
  void enqueue(Strategy& strategy, cudaStream_t stream) {
    auto* const integrals = const_cast<nested_loop::Integrals*>(strategy.enqueue(stream));
    copy_async(integrals_.data(), integrals, 1, stream);
    zero_async(integrals, 1, stream);
  }

  void expect_right() const {
    nested_loop::Node nodes[kNodes];
    nested_loop::CpuSingle({kNodes, nodes}).run();
    for (int j = 0; j < kNodes; ++j) ASSERT_NEAR(nodes_.host[j].x, nodes[j].x, 1e-13) << j;
    EXPECT_NEAR(integrals_[0].pi, M_PI, 1e-12);
  }

 private:
  Both<nested_loop::Node> nodes_ = array<nested_loop::Node>(kNodes);
  PinnedBuffer<nested_loop::Integrals> integrals_{1};
};

TEST(Shipped, NestedLoop) {
  using namespace nested_loop;
  EXPECT_EQ(try_shipping<RuleTrial>(
                StrategyList<SingleThread, SplitKernels, HostPrologue, SingleBlock, SplitGraph,
                             DependentLaunch, Cooperative, DynamicParallelism, AllParallel>{}),
            "single_thread split_kernels single_block graph dependent_launch cooperative "
            "dynamic_parallelism all_parallel ");
}

class TableTrial : public Trial {
  static constexpr int kBlocks = 3;

 public:
  explicit TableTrial(uint32_t entries = 1000) : entries_(entries) {}

  staging::Job job() const {
    return {table_.device, entries_, 9, staging::Pattern::random, 20, kBlocks, sums_.device};
  }

  void prepare(uint64_t seed) const {
    for (size_t i = 0; i < entries_; ++i) table_.host[i] = noise(seed, i);
  }

  void expect_right() const {
    for (uint32_t thread = 0; thread < kBlocks * staging::kBlock; thread += 17) {
      uint32_t sum = thread / staging::kBlock;
      for (int launch = 0; launch < job().launches; ++launch) {
        sum += staging::sum_lookups(job(), launch, thread % staging::kBlock, Reader{table_.host});
      }
      ASSERT_EQ(sums_.host[thread], sum) << thread;
    }
  }

 private:
  struct Reader {
    const uint32_t* table;
    __host__ __device__ uint32_t operator()(uint32_t index) const { return table[index]; }
  };

  uint32_t entries_;
  Both<uint32_t> table_ = array<uint32_t>(entries_);
  Both<uint32_t> sums_ = array<uint32_t>(kBlocks * staging::kBlock);
};

TEST(Shipped, Staging) {
  using namespace staging;
  EXPECT_EQ(try_shipping<TableTrial>(
                StrategyList<Global, ReadOnly, Constant, SharedPerLaunch, SharedAsync, GlobalGraph,
                             SharedGraph, GlobalResident, SharedResident>{}),
            "global read_only constant shared_per_launch shared_async global_graph shared_graph "
            "global_resident shared_resident ");
}

TEST(Shipped, ConstantTablesDoNotMixAcrossThreadsOrGraphs) {
  const auto use_own_table = [](uint64_t seed) {
    TableTrial trial;
    staging::Constant strategy(trial.job());
    for (int round = 0; round < 30; ++round) run_and_replay(strategy, trial, seed + 10 * round);
  };
  std::thread other(use_own_table, 1000);
  use_own_table(2000);
  other.join();
}

TEST(Shipped, ConstantTablesThatDoNotFitTogetherTakeTurnsAndAreNotCaptured) {
  TableTrial trials[2] = {TableTrial(10'000), TableTrial(10'000)};
  const staging::Constant strategies[2] = {staging::Constant(trials[0].job()),
                                           staging::Constant(trials[1].job())};
  const Stream streams[2];
  for (int round = 0; round < 30; ++round) {
    for (int i : {0, 1}) trials[i].prepare(2 * round + i);
    for (int i : {0, 1}) trials[i].copy_arrays(true, streams[i]);
    std::thread other([&] { strategies[1].enqueue(streams[1]); });
    strategies[0].enqueue(streams[0]);
    other.join();
    for (int i : {0, 1}) {
      trials[i].copy_arrays(false, streams[i]);
      wait(streams[i]);
      trials[i].expect_right();
    }
  }
  EXPECT_THROW(Graph::capture([&](cudaStream_t stream) { strategies[0].enqueue(stream); }),
               Unsupported);
}

}  // namespace
}  // namespace stratbench::shipping
