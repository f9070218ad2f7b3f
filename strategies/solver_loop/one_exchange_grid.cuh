// one_exchange_grid: single_reduction_grid, with the matrix and the vectors kept on the chip.
//
// Each multiprocessor has one block. In a pass it writes its sums, and the products that are other
// blocks' ghosts, to global memory. After one grid barrier it reads what it needs of the others'.
// Nothing else of the vectors leaves the chip.
//
// It pays from tens of thousands of rows until the registers are full, at 7,680 rows for each
// multiprocessor, if the matrix has a narrow band and is solved often enough to repay the plan.
#pragma once

#include <stratbench/solver_loop/one_exchange.cuh>

#include <cooperative_groups.h>
#include <cuda_pipeline.h>

namespace stratbench::solver_loop {

/// All that it writes has two sides, because a quick block starts the next pass while a slow one
/// still reads this one.
class GridExchange {
 public:
  static constexpr LaunchKind kLaunch = LaunchKind::cooperative;
  static constexpr int kLeastBlocks = 1;

  struct Links {
    const unsigned* wanted;  ///< For each thread, a bit for each of its rows that is a ghost.
    double* products;
    double* block_sums;
  };

  struct Wiring {
    Wiring(const RowPlan& plan, int /*rows_per_thread*/)
        : shared_bytes(longest_range(plan.ghost_starts) * (sizeof(double) + sizeof(int))),
          products(size_t{2} * plan.blocks * plan.rows_per_block),
          block_sums(size_t{2} * plan.blocks * kSpread) {
      std::vector<unsigned> bits(size_t{kRowThreads} * plan.blocks);
      for (const int row : plan.ghost_rows) {
        const int place = row % plan.rows_per_block;
        bits[row / plan.rows_per_block * kRowThreads + place % kRowThreads] |=
            1U << static_cast<unsigned>(place / kRowThreads);
      }
      wanted = DeviceBuffer<unsigned>::copy_of(bits);
    }

    [[nodiscard]] Links links() const {
      return {wanted.data(), products.data(), block_sums.data()};
    }

    size_t shared_bytes;
    DeviceBuffer<unsigned> wanted;
    DeviceBuffer<double> products;
    DeviceBuffer<double> block_sums;
  };

  template <class Kernel>
  static int most_blocks(Kernel /*kernel*/) {
    return multiprocessors();
  }

  __device__ GridExchange(const Links& links, const PlanView& plan, const BlockRows& block,
                          double* shared)
      : links_(links),
        block_(block),
        rows_(plan.rows_per_block * static_cast<int>(gridDim.x)),
        wanted_(links.wanted[grid_thread()]),
        inbox_(shared),
        ghost_rows_(reinterpret_cast<int*>(shared + plan.most_ghosts)) {
    for (int ghost = threadIdx.x; ghost < block.ghosts; ghost += kRowThreads) {
      ghost_rows_[ghost] = block.ghost_rows[ghost];
    }
  }

  __device__ void offer(int k, double product) const {
    if ((wanted_ >> k & 1U) != 0)
      (products() + block_.first + threadIdx.x)[k * kRowThreads] = product;
  }

  __device__ PassSums trade(const PassSums& mine) {
    __shared__ double scratch[2][kRowWarps * kSpread];
    const int places = static_cast<int>(gridDim.x) * kSpread;
    double* const sums = links_.block_sums + side_ * places;
    share_in_block(spread_warp_sum(mine), scratch[0]);
    if (warp_id() == 0) {
      const double of_block = spread_sum_of<kRowWarps>(scratch[0]);
      if (lane_id() < kSums) sums[blockIdx.x * kSpread + lane_id()] = of_block;
    }
    cooperative_groups::this_grid().sync();

    // A trip to the L2 cache is much of a pass, so all loads are started before any is used. These
    // go straight to shared memory, and so need no registers.
#pragma unroll 4
    for (int ghost = threadIdx.x; ghost < block_.ghosts; ghost += kRowThreads) {
      __pipeline_memcpy_async(inbox_ + ghost, products() + ghost_rows_[ghost], sizeof(double));
    }
    __pipeline_commit();
    constexpr int kAtOnce = 5;
    double part = 0;
#pragma unroll 1
    for (int first = threadIdx.x; first < places; first += kAtOnce * kRowThreads) {
#pragma unroll
      for (int j = 0; j < kAtOnce; ++j) {
        const int i = first + j * kRowThreads;
        part += i < places && holds_a_sum(i) ? sums[i] : 0;
      }
    }
    __pipeline_wait_prior(0);
    side_ = 1 - side_;
    share_in_block(add_like_lanes(part), scratch[1]);
    return gathered(spread_sum_of<kRowWarps>(scratch[1]));
  }

  [[nodiscard]] __device__ double ghost_product(int ghost) const { return inbox_[ghost]; }

  __device__ void close() const {}

 private:
  [[nodiscard]] __device__ double* products() const { return links_.products + side_ * rows_; }

  Links links_;
  const BlockRows& block_;
  int rows_;
  unsigned wanted_;
  double* inbox_;
  int* ghost_rows_;
  int side_ = 0;
};

class OneExchangeGrid : Requires<needs::cooperative_launch>,
                        public OneExchange<GridExchange, 1, 3, 8, 16, 30> {
 public:
  static constexpr Info info =
      for_problems_with(kNeedsAPlan, {"one_exchange_grid",
                                      "A persistent kernel with the matrix on the chip",
                                      needs::cooperative_launch,
                                      gives_up::idle_core,
                                      {"blocks", 1024, 1, 1024}});

  /// It takes no more than `blocks`, nor more than there are multiprocessors.
  explicit OneExchangeGrid(const Phased<ConjugateGradient>& loop, int blocks = info.knob.preset)
      : OneExchange(loop, info.knob.checked(blocks)) {}
};

}  // namespace stratbench::solver_loop
