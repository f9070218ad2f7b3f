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
    chain_.fill_outputs(0);
  }

  void expect_right() const { chain_.check(chain_.job().answer()); }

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
      try_shipping<LaunchesTrial>(StrategyList<GraphRebuild<8>, GraphUpdate<8>, GraphSetParams<8>,
                                               GraphIndirect<8>, GraphIndirectDependent<8>>{},
                                  Changes::arguments),
      "graph_indirect graph_indirect_dependent ");
}

TEST(LaunchesCheck, RefusesStaleArgumentsAndAShorterChain) {
  const Stream stream;
  Chain<8> chain(7, 3, 0, Changes::arguments, 1);
  const uint32_t* const answer = InStream<8>(chain.job()).run(stream);
  EXPECT_NO_THROW(chain.check(answer));
  EXPECT_THROW(chain.check(chain.job().arrays.output_of(5)), bench::WrongAnswer);
  chain.change();
  EXPECT_THROW(chain.check(answer), bench::WrongAnswer);
}

}  // namespace
}  // namespace stratbench::shipping
