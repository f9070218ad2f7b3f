// The strategies of solver_loop and ensemble, and those for bins, as a program ships them.
#include <stratbench/bench/ensemble/pattern.cuh>
#include <stratbench/bench/solver_loop/pattern.cuh>
#include <stratbench/reduce_loop/shared_bins.cuh>

#include "loop_trials.cuh"

namespace stratbench::shipping {
namespace {

TEST(Shipped, SolverLoop) {
  using namespace solver_loop;
  const auto all = StrategiesOnGpu<Relay>{} + StrategyList<Set<PersistentOnChip<Relay>, 1>>{};
  // The last has more phases than any launch of `run` does.
  for (const auto& [items, passes] :
       {std::pair{0, 2}, {5001, 0}, {5001, 30}, {300'007, 2}, {70, 6000}}) {
    SCOPED_TRACE(items);
    EXPECT_EQ(try_shipping<SolverTrial>(all, items, passes),
              "graph_while single_block persistent_grid persistent_cluster persistent_on_chip "
              "persistent_on_chip ");
  }
}

TEST(Shipped, Ensemble) {
  using namespace ensemble;
  using P = CoinWalk;
  const StrategyList<Streams<P>, Lockstep<P>, ThreadEach<P>, WarpEach<P>, BlockEach<P>, Queue<P>>
      ours;
  for (const auto& [problems, terms, passes] :
       {std::tuple{1, 70'001, 9}, {7, 2, 8}, {3001, 9, 30}, {33, 1025, 20}}) {
    SCOPED_TRACE(terms);
    EXPECT_EQ(
        try_shipping<EnsembleTrial>(StrategyList<OneByOne<P>>{} + ours, problems, terms, passes),
        "streams thread_each warp_each block_each queue ");
  }
  // This has more passes than any launch of `run` does.
  try_shipping<EnsembleTrial>(ours, 6, 40, 40'000);
}

template <int Count>
void try_bins() {
  using namespace reduce_loop;
  using P = Histogram<Count>;
  for (const size_t terms : {0, 33, 1'000'003}) {
    try_shipping<BinsTrial<Count>>(
        StrategyList<GlobalAtomics<P>, SharedBins<P>, Set<SharedBins<P>, 3>>{}, terms);
  }
}

TEST(Shipped, Bins) {
  try_bins<7>();
  try_bins<5000>();
  EXPECT_THROW(reduce_loop::SharedBins<Histogram<40'000>>({nullptr, 1}), Unsupported);
}

}  // namespace
}  // namespace stratbench::shipping
