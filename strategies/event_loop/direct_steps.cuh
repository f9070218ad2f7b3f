// Gillespie's Direct Method, with some lanes of a warp sharing each run.
//
// Each lane adds up the rates of its own range of terms. Shuffles give it the total and the sum
// before its range, and a ballot finds the lane in whose range the pick falls. A step needs only
// two random numbers, so each lane draws those of one coming step, and they all take their
// logarithms at once.
//
// A problem opts in as for cpu_direct, with `rate` and `pick` as __host__ __device__. The events
// are those of cpu_direct.
#pragma once

#include <stratbench/core/sum.cuh>
#include <stratbench/event_loop/batch.cuh>

namespace stratbench::event_loop {

/// One lane's terms, of which there are up to `Slots`, with their items in registers.
template <class Problem, int Slots>
class LaneRates {
 public:
  __device__ LaneRates(const Problem& problem, int size, int rank, int /*lanes*/)
      : first_(rank * Slots), held_(size - first_) {
#pragma unroll
    for (int k = 0; k < Slots; ++k) items_[k] = item_of(problem, min(first_ + k, size - 1));
  }

  __device__ double sum(const Problem& problem, const CellOf<Problem>* cells) {
#pragma unroll
    for (int k = 0; k < Slots; ++k) {
      const double rate = problem.rate(items_[k], cells);
      running_[k] = (k < held_ ? rate : 0) + (k > 0 ? running_[k - 1] : 0);
    }
    return running_[Slots - 1];
  }

  /// The term at which the running sum reaches `mark`, which is above 0 and at most the sum.
  __device__ int find(const Problem& /*problem*/, const CellOf<Problem>* /*cells*/,
                      double mark) const {
    int index = first_;
#pragma unroll
    for (int k = 0; k + 1 < Slots; ++k) index += running_[k] < mark;
    return index;
  }

  __device__ ItemOf<Problem> item(const Problem& problem, int index) const {
    return Slots == 1 ? items_[0] : item_of(problem, index);
  }

 private:
  ItemOf<Problem> items_[Slots];
  double running_[Slots];
  int first_;
  int held_;
};

/// With no slots, the items are read from memory, and the winning lane goes over its range again.
template <class Problem>
class LaneRates<Problem, 0> {
 public:
  __device__ LaneRates(const Problem& /*problem*/, int size, int rank, int lanes)
      : first_(rank * static_cast<int>(ceil_div(size, lanes))),
        end_(min(size, first_ + static_cast<int>(ceil_div(size, lanes)))) {}

  __device__ double sum(const Problem& problem, const CellOf<Problem>* cells) const {
    double sum = 0;
#pragma unroll 4
    for (int i = first_; i < end_; ++i) sum += problem.rate(item_of(problem, i), cells);
    return sum;
  }

  __device__ int find(const Problem& problem, const CellOf<Problem>* cells, double mark) const {
    int index = first_;
    double running = 0;
#pragma unroll 4
    for (int i = first_; i < end_; ++i) {
      const double rate = problem.rate(item_of(problem, i), cells);
      if (running < mark && rate > 0) index = i;
      running += rate;
    }
    return index;
  }

  __device__ ItemOf<Problem> item(const Problem& problem, int index) const {
    return item_of(problem, index);
  }

 private:
  int first_;
  int end_;
};

/// An odd distance between the cells of a warp's runs spreads them over the banks.
__host__ __device__ inline size_t cell_pitch(size_t cells) { return cells | 1U; }

/// A block is one warp. Its runs end at different steps, but its lanes stay together throughout.
template <class Problem, int Lanes, int Slots>
__global__ __launch_bounds__(kWarp) void direct_steps(Runs<Problem> runs, unsigned count, int steps,
                                                      BatchView<Problem> batch) {
  const Problem& problem = runs.problem;
  const int rank = lane_id() % Lanes;
  const int first_lane = lane_id() - rank;
  const auto from_rank = [&](auto value, int other) {
    return __shfl_sync(kAllLanes, value, first_lane + other);
  };
  // Lanes beyond the last run have a copy of it, and take no step.
  const size_t run = min(grid_thread() / Lanes, size_t{count - 1});
  const bool is_spare = grid_thread() / Lanes >= count;
  const size_t cells_each = cell_count(problem);
  CellOf<Problem>* const at_rest = runs.cells + run * cells_each;
  auto* const cells =
      dynamic_shared<CellOf<Problem>>() + lane_id() / Lanes * cell_pitch(cells_each);
  for (size_t cell = rank; cell < cells_each; cell += Lanes) cells[cell] = at_rest[cell];
  Progress<Problem> at = runs.progress[run];
  LaneRates<Problem, Slots> rates(problem, runs.size, rank, Lanes);
  const Log<RecordOf<Problem>> log = batch.next(at);
  int wanted = is_spare ? 0 : runs.steps_left(at, steps);
  int taken = 0;
  __syncwarp();

  while (__any_sync(kAllLanes, taken < wanted)) {
    const double picks = problem.pick(at.run, at.events + taken + rank);
    const double draws = problem.draw(at.run, at.events + taken + rank, 0);
#pragma unroll 2
    for (int turn = 0; turn < Lanes; ++turn) {
      const double own = rates.sum(problem, cells);
      double total = own;
      double before = 0;
#pragma unroll
      for (int bit = 1; bit < Lanes; bit *= 2) {
        const double other = shuffle_xor(total, bit);
        total += other;
        if ((rank & bit) != 0) before += other;
      }

      // However the sums were rounded, a term whose rate is 0 must never win. So the winner is the
      // last lane that has a rate and starts below the mark, and the mark is kept in its range.
      const double mark = fma(from_rank(picks, turn), total, 0x1p-1074) - before;
      const unsigned below = __ballot_sync(kAllLanes, own > 0 && mark > 0);
      const unsigned of_run = (below >> first_lane & (kAllLanes >> (kWarp - Lanes))) | 1U;
      const int winner = kWarp - 1 - __clz(of_run);
      const int index = min(rates.find(problem, cells, min(mark, own)), runs.size - 1);
      // A lane with one term need not wait for the ballot to work out what its win would change.
      const auto change = [&] { return problem.change(rates.item(problem, index), cells); };
      const auto early = Slots == 1 ? change() : decltype(change()){};
      const StateOf<Problem> after =
          problem.update(at.state, {total * from_rank(draws, turn), from_rank(index, winner)});
      __syncwarp();

      if (taken < wanted && problem.done(after)) {
        at.over = true;
        wanted = taken;
      }
      if (taken < wanted) {
        if (of_run >> rank == 1) problem.apply(Slots == 1 ? early : change(), cells);
        if (batch.capacity > 0 && rank == 0) log[taken] = problem.record(after);
        at.state = after;
        ++taken;
      }
      __syncwarp();
    }
  }

  if (is_spare) return;
  for (size_t cell = rank; cell < cells_each; cell += Lanes) at_rest[cell] = cells[cell];
  at.events += taken;
  at.over |= at.events == runs.most_events;
  if (rank != 0) return;
  runs.progress[run] = at;
  if (batch.progress != nullptr) *batch.progress = at;
}

template <class Problem>
class DirectKernel {
 public:
  explicit DirectKernel(const Problem& problem, int lanes = kWarp)
      : lanes_(lanes), kernel_(kernel_for(problem.size(), lanes)) {
    if (problem.size() == 0) throw Unsupported("the problem has no terms");
    shared_bytes_ = kWarp / lanes * cell_pitch(cell_count(problem)) * sizeof(CellOf<Problem>);
    reserve_shared_memory(kernel_, shared_bytes_);
  }

  /// Queues up to `steps` steps of every run in `runs`.
  void enqueue(const RunStorage<Problem>& runs, int steps, const BatchView<Problem>& batch,
               cudaStream_t stream) const {
    const size_t count = runs.progress.size();
    launch(kernel_, {static_cast<int>(ceil_div(count * lanes_, kWarp)), kWarp, shared_bytes_},
           stream, runs.view(), static_cast<unsigned>(count), steps, batch);
  }

 private:
  using Kernel = void (*)(Runs<Problem>, unsigned, int, BatchView<Problem>);

  template <int Lanes = 1, int Slots = 1>
  static Kernel kernel_for(size_t size, int lanes) {
    if constexpr (Lanes > kWarp) {
      throw Unsupported("lanes must be a power of two, up to 32");
    } else if constexpr (Slots > std::max(8, kWarp / Lanes)) {
      return direct_steps<Problem, Lanes, 0>;
    } else {
      if (lanes != Lanes) return kernel_for<2 * Lanes>(size, lanes);
      if (size > size_t{Lanes} * Slots) return kernel_for<Lanes, 2 * Slots>(size, lanes);
      return direct_steps<Problem, Lanes, Slots>;
    }
  }

  int lanes_;
  Kernel kernel_;
  size_t shared_bytes_ = 0;
};

}  // namespace stratbench::event_loop
