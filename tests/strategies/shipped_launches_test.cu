// `enqueue` and `rebind`, for the strategies of launches.
#include <stratbench/bench/launches/chain.cuh>
#include <stratbench/bench/launches/strategies.cuh>

#include "shipping.cuh"

namespace stratbench::shipping {
namespace {

using namespace launches;

/// Only the input changes, since a graph that the caller captured keeps its kernels' arguments.
class LaunchesTrial : public Trial {
 public:
  explicit LaunchesTrial(Changes changes) : chain_(7, 3, 0, changes, ++seeds_) {}

  Job<8> job() const { return chain_.job(); }

  void prepare(uint64_t) {
    chain_.draw_input();
    chain_.fill_output(0);
  }

  void expect_right() const { chain_.check(); }

 private:
  static inline uint64_t seeds_ = 0;
  Chain<8> chain_;
};

TEST(Shipped, Launches) {
  EXPECT_EQ(try_shipping<LaunchesTrial>(
                StrategyList<InStream<8>, WaitEach<8>, PlainGraph<8>, Dependent<8>,
                             GraphDependent<8>, DeviceLaunch<8>, Resident<8>>{},
                Changes::nothing),
            "stream graph dependent graph_dependent device_launch resident ");
  EXPECT_EQ(
      try_shipping<LaunchesTrial>(
          StrategyList<GraphRebuild<8>, GraphUpdate<8>, GraphUpdateDependent<8>, GraphSetParams<8>,
                       GraphSetParamsDependent<8>, GraphIndirect<8>, GraphIndirectDependent<8>>{},
          Changes::arguments),
      "graph_indirect graph_indirect_dependent ");
}

TEST(LaunchesCheck, RefusesAMissingKernelASwapAndStaleArguments) {
  const Stream stream;
  Chain<8> chain(7, 3, 0, Changes::arguments, 1);
  const Job<8> job = chain.job();
  const auto run_in_order = [&](std::initializer_list<int> kernels) {
    for (const int kernel : kernels) {
      launch(run_step<8>, {3, kBlock}, stream, job.arrays.step(kernel), job.arguments[kernel]);
    }
    wait(stream);
    chain.check();
  };
  EXPECT_THROW(run_in_order({0, 1, 2, 3, 4, 5}), bench::WrongAnswer);
  EXPECT_THROW(run_in_order({0, 1, 2, 4, 3, 5, 6}), bench::WrongAnswer);
  EXPECT_THROW(run_in_order({0, 3, 2, 1, 4, 5, 6}), bench::WrongAnswer);
  EXPECT_NO_THROW(run_in_order({0, 1, 2, 3, 4, 5, 6}));
  chain.change();
  EXPECT_THROW(chain.check(), bench::WrongAnswer);
}

}  // namespace
}  // namespace stratbench::shipping
