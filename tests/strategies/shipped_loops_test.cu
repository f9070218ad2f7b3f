// The strategies of solver_loop and ensemble, and those for bins, as a program ships them.
#include <stratbench/bench/ensemble/pattern.cuh>
#include <stratbench/bench/solver_loop/pattern.cuh>
#include <stratbench/reduce_loop/shared_bins.cuh>

#include "conjugate_gradient_trials.cuh"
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

TEST(Shipped, ConjugateGradient) {
  using namespace solver_loop;
  const StrategyList<SingleReductionGraph, SingleReductionGrid, OneExchangeGrid, OneExchangeCluster>
      all;
  // The last has more passes than any launch of `run` does.
  for (const auto& [mesh, passes] : {std::pair{Mesh{0, 1, 1}, 0},
                                     {Mesh{1, 1, 1}, 0},
                                     {Mesh{1025, 1025, 3}, 0},
                                     {Mesh{9001, 70, 6, 900}, 9},
                                     {Mesh{300, 9, 2}, 40'000}}) {
    SCOPED_TRACE(mesh.rows);
    EXPECT_EQ(try_shipping<SolveTrial>(all, mesh, passes),
              "single_reduction_grid one_exchange_grid one_exchange_cluster ");
  }
}

template <class Strategy>
void try_one_exchange(std::initializer_list<int> sizes) {
  if (!unmet_need(Strategy::info.needs).empty()) return;
  for (const int rows : sizes) expect_solved<Strategy>({rows, 70, 6, 20}, 0, 4);
  expect_a_breakdown_to_be_reported<Strategy>();
  expect_a_stale_plan_to_be_refused<Strategy>();
}

TEST(Shipped, OneExchangeWithAnyNumberOfRowsInAThread) {
  try_one_exchange<solver_loop::OneExchangeCluster>({1025, 3073, 8192});
  try_one_exchange<solver_loop::OneExchangeGrid>({1025, 3073, 8193});
  // The most rows need 60 KiB for p alone, which leaves an sm_75 no room for the ghosts.
  if (compiled_architecture() >= 80) try_one_exchange<solver_loop::OneExchangeGrid>({30'719});
}

TEST(Shipped, Ensemble) {
  using namespace ensemble;
  using P = CoinWalk;
  const StrategyList<Streams<P>, Lockstep<P>, ThreadEach<P>, WarpEach<P>, BlockEach<P>, Queue<P>,
                     BlockEachOnChip<P>>
      ours;
  for (const auto& [problems, terms, passes] :
       {std::tuple{1, 70'001, 9}, {7, 2, 8}, {3001, 9, 30}, {33, 1025, 20}}) {
    SCOPED_TRACE(terms);
    EXPECT_EQ(
        try_shipping<EnsembleTrial>(StrategyList<OneByOne<P>>{} + ours, problems, terms, passes),
        "streams thread_each warp_each block_each queue block_each_on_chip ");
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
