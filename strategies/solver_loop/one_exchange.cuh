// Conjugate gradient in one kernel, whose blocks hear from each other only once in each pass.
//
// A pass multiplies q = A p. The blocks then exchange their sums and, at the same time, the
// elements of q that are other blocks' ghosts. Each block takes the step for its ghosts as well as
// for its own rows, so the new p is at hand with no second exchange.
//
// An Exchange has a `Wiring` on the host, which is made from the plan and owns what `Links` points
// to. In the kernel it has
//
//   void offer(int k, double q);        for each of this thread's rows
//   PassSums trade(PassSums);           returns the total, once the ghosts' products have come
//   double ghost_product(int ghost);
//   void close();
//
// The strategies plan for the matrix when they are constructed or rebound, so row_starts and
// columns must be in place by then. Its values, the diagonal and b may change between solves.
// If the entries have moved, or `diagonal` is not the matrix's own, `run` throws, and `enqueue`
// leaves a state that has `broke_down`.
#pragma once

#include <stratbench/core/launch.cuh>
#include <stratbench/reduce_loop/resident.cuh>
#include <stratbench/solver_loop/block_matrix.cuh>
#include <stratbench/solver_loop/block_vectors.cuh>
#include <stratbench/solver_loop/spread_sums.cuh>

#include <cmath>

namespace stratbench::solver_loop {

inline constexpr const char* kNeedsAPlan = "the form of conjugate gradient, on a sparse matrix";

using SolveReply = reduce_loop::StateReply<Phased<ConjugateGradient>>;

/// Dynamic shared memory holds the vectors, the slices and then what the Exchange needs.
template <int Rows, class Exchange>
__global__ __launch_bounds__(kRowThreads, 1) void solve_with_one_exchange(
    const __grid_constant__ Phased<ConjugateGradient> loop, PlanView plan,
    typename Exchange::Links links, Progress<ConjugateGradient> at, uint64_t passes,
    SolveReply reply) {
  __shared__ int tail_starts[Rows * kRowWarps + 1];
  auto* const doubles = dynamic_shared<double>();
  auto* const slices =
      reinterpret_cast<Slice*>(doubles + BlockVectors<Rows>::shared_doubles(plan.most_ghosts));
  const ConjugateGradient& system = loop.problem;
  const BlockRows block(plan, system.matrix.rows);
  BlockVectors<Rows> vectors(system, block, doubles, plan.most_ghosts);
  BlockMatrix<Rows> matrix(plan, slices, tail_starts);
  Exchange exchange(links, plan, block, reinterpret_cast<double*>(slices + plan.slices_in_shared));

  const bool resumes = at.phase == 0;
  vectors.write_scales();
  __syncthreads();
  const bool fits_plan = __syncthreads_or(!matrix.load(system, block, vectors.p())) == 0;
  vectors.load(resumes);

  const uint64_t last_pass = at.passes + min(passes, loop.most_passes - at.passes);
  for (bool exact = true, is_near_end = false;; exact = is_near_end) {
    __syncthreads();
    double q[Rows];
    matrix.multiply(vectors.p(), [&](int k) { return vectors.p_of_row(k); }, q);
#pragma unroll
    for (int k = 0; k < Rows; ++k) exchange.offer(k, q[k]);
    PassSums sums = vectors.sums(q, exact);
    // No true sum of squares is negative, so this tells every block.
    if (!fits_plan) sums.r_dot_r = -HUGE_VAL;
    sums = exchange.trade(sums);

    at.state = next_step(sums, at.phase == 0 ? at.state.goal : system.goal_from(sums.r_dot_r));
    at.phase = 0;
    // The first test is the quicker, and settles all passes but the last few.
    const bool goes_on = sums.r_dot_r > at.state.goal && sums.p_dot_q > 0;
    if (at.passes < last_pass && (goes_on || !ConjugateGradient::done(at.state))) {
      vectors.step(at.state, q, exchange);
      ++at.passes;
    } else if (exact || vectors.kHoldsAll) {
      break;
    } else {
      // Only the bound has reached the goal, so this pass is summed again.
      is_near_end = true;
    }
  }

  at.state.broke_down |= at.state.r_dot_r < 0;
  vectors.store(resumes, !loop.done(at));
  exchange.close();
  if (grid_thread() == 0) reply.send(at);
}

/// The members of a strategy. Its kernel is compiled for each of these numbers of rows in a thread.
template <class Exchange, int... Rows>
class OneExchange
    : public reduce_loop::WholeLoop<Phased<ConjugateGradient>, OneExchange<Exchange, Rows...>> {
  using Loop = Phased<ConjugateGradient>;
  using Base = reduce_loop::WholeLoop<Loop, OneExchange>;
  friend Base;

 public:
  Progress<ConjugateGradient> run(cudaStream_t stream) {
    const Progress<ConjugateGradient> last = Base::run(stream);
    if (last.state.r_dot_r < 0) {
      throw std::invalid_argument(
          "the diagonal is not the matrix's own, or the entries have moved and need a rebind");
    }
    return last;
  }

  void rebind(const Loop& loop) {
    require_same_sizes(loop.size() == this->problem_.size());
    plan_ = plan_for(loop.problem.matrix);
    Base::rebind(loop);
  }

 protected:
  OneExchange(const Loop& loop, int most_blocks)
      : Base(loop), most_blocks_(most_blocks), plan_(plan_for(loop.problem.matrix)) {}

 private:
  using Kernel = void (*)(Loop, PlanView, typename Exchange::Links, Progress<ConjugateGradient>,
                          uint64_t, SolveReply);

  struct Layout {
    int rows;
    Kernel kernel;
    size_t (*shared_doubles)(size_t);
  };

  struct Plan {
    Kernel kernel;
    Shape shape;
    typename Exchange::Wiring wiring;
    DeviceBuffer<int> ghost_rows;
    DeviceBuffer<int> ghost_starts;
    DeviceBuffer<int> tail_starts;
    DeviceBuffer<Slice> slices;
    PlanView view;
  };

  /// The kernel with the fewest rows for each thread that holds the matrix, and its blocks.
  [[nodiscard]] std::pair<Layout, int> choose_layout(size_t rows) const {
    size_t room = 0;
    for (const Layout& layout : {Layout{Rows, solve_with_one_exchange<Rows, Exchange>,
                                        BlockVectors<Rows>::shared_doubles}...}) {
      const size_t blocks = std::min(most_blocks_, Exchange::most_blocks(layout.kernel));
      room = blocks * layout.rows * kRowThreads;
      // An exchange costs more among more blocks, so a small matrix gets fewer.
      const size_t wanted = std::min(ceil_div(rows, kRowThreads), blocks);
      if (rows <= room) return {layout, std::max<int>(wanted, Exchange::kLeastBlocks)};
    }
    throw TooLarge("its registers hold at most " + std::to_string(room) + " rows", rows, room);
  }

  [[nodiscard]] Plan plan_for(const CsrMatrix& matrix) {
    const auto [layout, blocks] = choose_layout(matrix.rows);
    const RowPlan rows(matrix, blocks, layout.rows);
    typename Exchange::Wiring wiring(rows, layout.rows);
    const int most_ghosts = longest_range(rows.ghost_starts);
    const size_t needed = layout.shared_doubles(most_ghosts) * sizeof(double) + wiring.shared_bytes;
    const size_t room = shared_memory_room(layout.kernel);
    if (needed > room) {
      throw Unsupported("a block reads " + std::to_string(most_ghosts) +
                        " rows of others, too many for its shared memory; an ordering with a "
                        "narrow band would have fewer");
    }

    const int heads = layout.rows * kRowWarps;
    const int tails = longest_range(rows.tail_starts, heads);
    const size_t in_shared = std::min<size_t>(tails + heads_in_shared(layout.rows) * kRowWarps,
                                              (room - needed) / sizeof(Slice));
    // One warp may have all of a block's tails.
    this->passes_ = reduce_loop::passes_per_launch(layout.rows + tails / 4);
    Plan plan{layout.kernel,
              {blocks, kRowThreads, needed + in_shared * sizeof(Slice), Exchange::kLaunch},
              std::move(wiring),
              DeviceBuffer<int>::copy_of(rows.ghost_rows),
              DeviceBuffer<int>::copy_of(rows.ghost_starts),
              DeviceBuffer<int>::copy_of(rows.tail_starts),
              DeviceBuffer<Slice>(size_t{1} * blocks * heads + rows.tail_starts.back()),
              {}};
    plan.view = {rows.rows_per_block,        plan.ghost_rows.data(), plan.ghost_starts.data(),
                 plan.tail_starts.data(),    plan.slices.data(),     most_ghosts,
                 static_cast<int>(in_shared)};
    reserve_shared_memory(plan.kernel, plan.shape.shared_bytes);
    return plan;
  }

  void launch_loop(const Progress<ConjugateGradient>& at, uint64_t passes, SolveReply reply,
                   cudaStream_t stream) const {
    launch(plan_.kernel, plan_.shape, stream, this->problem_, plan_.view, plan_.wiring.links(), at,
           passes, reply);
  }

  int most_blocks_;
  Plan plan_;
};

}  // namespace stratbench::solver_loop
