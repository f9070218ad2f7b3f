// batched: the loop moves into the kernel, which fills a buffer with records. One copy fetches
// them.
//
// A whole batch shares the launch, the copy and the wait, and the state stays on the chip. The
// strategies that launch once per event use this same kernel, with a batch of one step.
//
// It pays nearly always, and is the first change to make. The GPU idles while the sink works.
#pragma once

#include <stratbench/event_loop/batch.cuh>
#include <stratbench/event_loop/shared_table.cuh>
#include <stratbench/event_loop/step.cuh>

namespace stratbench::event_loop {

/// The loop that has moved off the host. It takes up to `steps` steps, and logs their records.
template <bool OneEach, bool OneWarp, class Problem, class Item, class Draw>
__device__ void take_steps(const Problem& problem, int size, Crew<OneWarp> crew, int steps,
                           Progress<Problem>& progress, CellOf<Problem>* cells,
                           Log<RecordOf<Problem>> log, Item item, Draw draw) {
  // Without the shuffle, the compiler would read the slow special register again in every step.
  const int rank = __shfl_sync(kAllLanes, static_cast<int>(threadIdx.x), lane_id());
  // A lone warp's lanes all store the same record, which is cheaper than branching round the store.
  const bool logs = OneWarp || rank == 0;
  int taken = 0;
  // A step's record is made while the next step waits for its total. Before the first step there
  // is no record, and what is stored then is overwritten or never read.
  const auto log_last_step = [&] {
    if (logs) log[max(taken - 1, 0)] = problem.record(progress.state);
  };
  const auto draw_now = [&](int i) { return draw(taken, i); };
  while (taken < steps && take_step<OneEach>(problem, size, crew, rank, progress.state, cells, item,
                                             draw_now, log_last_step)) {
    ++taken;
  }
  if (taken > 0) log_last_step();
  progress.events += taken;
  progress.over |= taken < steps;
}

struct NothingAfterSteps {
  __device__ void operator()(bool /*over*/, uint64_t /*events*/) const {}
};

template <class Problem, Stage What, class After, bool OneWarp, bool OneEach>
__global__ __launch_bounds__(OneWarp ? kWarp : 1024,
                             1) void step_kernel(Runs<Problem> runs, int steps,
                                                 BatchView<Problem> batch, After after) {
  // Bring the run from device memory onto the chip.
  const Problem& problem = runs.problem;
  Progress<Problem> progress = runs.progress[blockIdx.x];
  SharedPieces shared;
  const auto* const table = stage_table(problem, kStagesTable<What> ? runs.size : 0, shared);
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

  // Put it back for the next launch.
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

template <class Problem, Stage What = Stage::cells>
class Batched {
 public:
  static constexpr Info info{"batched", "A loop in the kernel, and one copy for each batch",
                             needs::nothing, gives_up::nothing, kBatchKnob};
  static constexpr size_t kSharedBytes = kBlockSumBytes<SumOf<Problem>>;
  using Kernel = StepKernel<Problem, What>;

  explicit Batched(const Job<Problem>& job, int batch = info.knob.preset)
      : kernel_(job.problem), runs_(job), on_device_(info.knob.checked(batch)), on_host_(batch) {}

  Progress<Problem> run(cudaStream_t stream, uint64_t number = 0) {
    Progress<Problem> at = runs_.begin(number, stream);
    while (!at.over) {
      kernel_.enqueue(runs_, on_device_.view().capacity, on_device_.view(), stream);
      on_host_.enqueue_copy_from(on_device_, stream);
      wait(stream);
      at = on_host_.deliver(runs_.job, at);
    }
    return at;
  }

  void rebind(const Job<Problem>& job) { runs_.job.rebind(job); }

 private:
  Kernel kernel_;
  RunStorage<Problem> runs_;
  Batch<Problem, Memory::device> on_device_;
  Batch<Problem, Memory::pinned> on_host_;
};

}  // namespace stratbench::event_loop
