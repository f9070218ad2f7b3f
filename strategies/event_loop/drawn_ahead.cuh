// drawn_ahead: other warps draw the random variates before they are needed.
//
// A step is a chain of dependent instructions, and hashing and a logarithm are most of it. They do
// not depend on the state, so the rest of the block fills one half of a shared buffer with them
// while the stepping warps use the other half. Those keep their table rows in registers. What is
// left of a step is: read the cells, multiply, find the highest, write the cells.
// Batches reach the host as in double_buffered.
//
// It pays while a step has up to a few hundred terms. Past that the drawing itself is the limit.
#pragma once

#include <stratbench/event_loop/double_buffered.cuh>
#include <stratbench/event_loop/quick_steps.cuh>

namespace stratbench::event_loop {

/// `Quick` is for drawn_ahead_quick.
template <class Problem, bool OneWarp, bool OneEach, bool Quick = false>
__global__ __launch_bounds__(OneWarp ? 512 : 1024, 1) void draw_and_step(Runs<Problem> runs,
                                                                         int steps,
                                                                         BatchView<Problem> batch,
                                                                         int steppers, int chunk) {
  const Problem& problem = runs.problem;
  const int size = runs.size;
  Progress<Problem> progress = runs.progress[blockIdx.x];
  SharedPieces shared;
  CellOf<Problem>* const cells = shared.take<CellOf<Problem>>(cell_count(problem));
  DrawOf<Problem>* const draws = shared.take<DrawOf<Problem>>(2 * chunk * size);
  runs.copy_cells(cells, runs.my_cells());

  // Warps 0, 4, 8, ... share a scheduler. A lone stepping warp gets it to itself.
  const int rank = static_cast<int>(threadIdx.x);
  // The shuffle tells the compiler that a warp's lanes all branch alike on it.
  const int warp = __shfl_sync(kAllLanes, warp_id(), 0);
  const bool draws_ahead = OneWarp ? warp % 4 != 0 : warp * kWarp >= steppers;
  const int drawer = OneWarp ? rank - (warp / 4 + 1) * kWarp : rank - steppers;
  const int drawers = OneWarp ? blockDim.x / 4 * 3 : blockDim.x - steppers;

  const int my_term = min(rank, size - 1);
  const ItemOf<Problem> mine = item_of(problem, my_term);
  const uint64_t first_event = progress.events;
  const auto log = batch.next(progress);
  steps = runs.steps_left(progress, steps);

  // In each turn, the steps from `begin` are taken and those a chunk later are drawn.
  for (int begin = -chunk, half = 0; begin < steps; begin += chunk, half ^= 1) {
    if (draws_ahead) {
      DrawOf<Problem>* const next = draws + (half ^ 1) * chunk * size;
      const int count = min(chunk, steps - begin - chunk) * size;
      for (int k = drawer; k < count; k += drawers) {
        next[k] = draw_of(problem, progress.run, first_event + begin + chunk + k / size, k % size);
      }
    } else if (warp * kWarp < steppers && begin >= 0) {
      const DrawOf<Problem>* const drawn = draws + half * chunk * size;
      const int count = min(chunk, steps - begin);
      int quick = 0;
      if constexpr (Quick) {
        quick =
            take_quick_steps(problem, rank < size, count, progress.state, cells, log.from(begin),
                             mine, [&](int step) { return drawn[step * size + my_term]; });
        progress.events += quick;
      }
      take_steps<OneEach>(
          problem, size, Crew<OneWarp>{steppers}, count - quick, progress, cells,
          log.from(begin + quick), [&](int i) { return OneEach ? mine : item_of(problem, i); },
          [&](int step, int i) { return drawn[(quick + step) * size + i]; });
    }
    if (__syncthreads_or(progress.over)) break;
  }
  runs.copy_cells(runs.my_cells(), cells);
  runs.save(progress, batch.progress);
}

template <class Problem, bool Quick = false>
class DrawingKernel : Requires<Quick ? needs::warp_reduce : needs::nothing> {
 public:
  explicit DrawingKernel(const Problem& problem) : steppers_(crew_size(problem.size(), 512)) {
    if (!kHasDraws<Problem>) throw Unsupported("the problem has nothing to draw ahead (draw)");
    if (problem.size() == 0) throw Unsupported("the problem has no terms");
    if constexpr (Quick) {
      refuse_unless_steps_can_be_quick(problem);
      kernel_ = draw_and_step<Problem, true, true, true>;
    } else {
      kernel_ = with_crew(problem.size(), steppers_, [](auto one_warp, auto one_each) {
        return &draw_and_step<Problem, decltype(one_warp)::value, decltype(one_each)::value>;
      });
    }
    constexpr size_t kHalfBytes = 24 << 10U;
    chunk_ = static_cast<int>(
        std::clamp<size_t>(kHalfBytes / (problem.size() * sizeof(DrawOf<Problem>)), 1, 128));
    // Quick steps come in whole groups.
    if (chunk_ > kQuickGroup) chunk_ -= chunk_ % kQuickGroup;
    shared_bytes_ = SharedPieces::bytes<CellOf<Problem>>(cell_count(problem)) +
                    SharedPieces::bytes<DrawOf<Problem>>(2 * chunk_ * problem.size());
    reserve_shared_memory(kernel_, shared_bytes_);
  }

  void enqueue(const RunStorage<Problem>& runs, int steps, const BatchView<Problem>& batch,
               cudaStream_t stream) const {
    const Shape shape{static_cast<int>(runs.progress.size()), steppers_ == kWarp ? 512 : 1024,
                      shared_bytes_};
    launch(kernel_, shape, stream, runs.view(), steps, batch, steppers_, chunk_);
  }

 private:
  int steppers_;
  int chunk_;
  size_t shared_bytes_;
  void (*kernel_)(Runs<Problem>, int, BatchView<Problem>, int, int);
};

template <class Problem>
struct DrawnAhead : DoubleBuffered<Problem, DrawingKernel<Problem>> {
  static constexpr Info info =
      for_problems_with("draws that do not depend on the state",
                        {"drawn_ahead", "A kernel whose spare warps draw random numbers ahead",
                         needs::nothing, gives_up::nothing, kBatchKnob});
  using DoubleBuffered<Problem, DrawingKernel<Problem>>::DoubleBuffered;
};

}  // namespace stratbench::event_loop
