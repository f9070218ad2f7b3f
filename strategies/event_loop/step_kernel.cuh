// The kernel of all strategies that launch and return: it takes one step, or loops over many.
#pragma once

#include <stratbench/event_loop/batch.cuh>

namespace stratbench::event_loop {

/// What a launch copies to shared memory first. For a single step, the cells are not worth it.
enum class Stage { nothing, table, cells, cells_and_table };

template <Stage What>
inline constexpr bool kStagesTable = What == Stage::table || What == Stage::cells_and_table;
template <Stage What>
inline constexpr bool kStagesCells = What == Stage::cells || What == Stage::cells_and_table;

struct NothingAfterSteps {
  __device__ void operator()(bool /*over*/, uint64_t /*events*/) const {}
};

template <class Problem, Stage What, class After, bool OneWarp, bool OneEach>
__global__ __launch_bounds__(OneWarp ? kWarp : 1024,
                             1) void step_kernel(Runs<Problem> runs, int steps,
                                                 BatchView<Problem> batch, After after) {
  const Problem& problem = runs.problem;
  Progress<Problem> progress = runs.progress[blockIdx.x];
  SharedPieces shared;
  ItemOf<Problem>* const table = shared.take<ItemOf<Problem>>(kStagesTable<What> ? runs.size : 0);
  if constexpr (kStagesTable<What>) {
    for (int i = threadIdx.x; i < runs.size; i += blockDim.x) table[i] = item_of(problem, i);
  }
  CellOf<Problem>* cells = runs.my_cells();
  if constexpr (kStagesCells<What>) {
    cells = shared.take<CellOf<Problem>>(cell_count(problem));
    runs.copy_cells(cells, runs.my_cells());
  }
  __syncthreads();

  take_steps<OneEach>(
      problem, runs.size, Crew<OneWarp>{static_cast<int>(blockDim.x)},
      runs.steps_left(progress, steps), progress, cells, batch.next(progress),
      [&](int i) { return kStagesTable<What> ? table[i] : item_of(problem, i); },
      [&](int step, int i) { return draw_of(problem, progress.run, progress.events + step, i); });

  if constexpr (kStagesCells<What>) runs.copy_cells(runs.my_cells(), cells);
  runs.save(progress, batch.progress);
  if (threadIdx.x == 0) after(progress.over, progress.events);
}

template <class Problem, Stage What, class After = NothingAfterSteps>
class StepKernel {
 public:
  explicit StepKernel(const Problem& problem) : threads_(crew_size(problem.size())) {
    if (kStagesTable<What> && !kHasItems<Problem>) {
      throw Unsupported("the problem has no table (item)");
    }
    kernel_ = with_crew(problem.size(), threads_, [](auto one_warp, auto one_each) {
      return &step_kernel<Problem, What, After, decltype(one_warp)::value,
                          decltype(one_each)::value>;
    });
    shared_bytes_ =
        SharedPieces::bytes<ItemOf<Problem>>(kStagesTable<What> ? problem.size() : 0) +
        SharedPieces::bytes<CellOf<Problem>>(kStagesCells<What> ? cell_count(problem) : 0);
    reserve_shared_memory(kernel_, shared_bytes_);
  }

  /// Queues up to `steps` steps of every run in `runs`.
  void enqueue(const RunStorage<Problem>& runs, int steps, const BatchView<Problem>& batch,
               cudaStream_t stream, After after = {}) const {
    launch(kernel_, {static_cast<int>(runs.progress.size()), threads_, shared_bytes_}, stream,
           runs.view(), steps, batch, after);
  }

 private:
  int threads_;
  size_t shared_bytes_;
  void (*kernel_)(Runs<Problem>, int, BatchView<Problem>, After);
};

}  // namespace stratbench::event_loop
