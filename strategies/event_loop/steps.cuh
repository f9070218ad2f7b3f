// The step as a group of threads takes it. Every GPU strategy runs this same code.
#pragma once

#include <stratbench/core/ptx.cuh>
#include <stratbench/core/sum.cuh>
#include <stratbench/event_loop/problem.cuh>

namespace stratbench::event_loop {

template <class Sum>
__device__ Sum warp_total(Sum value) {
#if __CUDA_ARCH__ >= 800
  if constexpr (std::is_same_v<Sum, Highest>) {
    // Doubles >= 0 are ordered as their bits are, so three `redux` replace fifteen shuffles.
    const int high = __double2hiint(value.key);
    const unsigned low = __double2loint(value.key);
    const int top_high = __reduce_max_sync(kAllLanes, high);
    const unsigned top_low = __reduce_max_sync(kAllLanes, high == top_high ? low : 0U);
    const bool top = high == top_high && low == top_low;
    return {__hiloint2double(top_high, static_cast<int>(top_low)),
            __reduce_min_sync(kAllLanes, top ? value.index : INT_MAX)};
  } else
#endif
  {
    return warp_sum(value);
  }
}

/// The first `size` threads of a block, a whole number of warps.
template <bool OneWarp>
struct Crew {
  int size;

  __device__ void sync() const {
    if constexpr (OneWarp) {
      __syncwarp();
    } else {
      sync_named_barrier(size);
    }
  }

  /// Every thread gets the total. It is also a barrier, and needs another before the next call.
  template <class Sum>
  __device__ Sum total(Sum value) const {
    if constexpr (OneWarp) {
      sync();
      return warp_total(value);
    } else {
      __shared__ SharedArray<Sum, kWarp> warp_totals;
      value = warp_total(value);
      if (lane_id() == 0) warp_totals[warp_id()] = value;
      sync();
      return warp_total(lane_id() < size / kWarp ? warp_totals[lane_id()] : Sum{});
    }
  }
};

/// Keeps the compiler from putting off the work behind `value` until the branch that uses it.
template <class T>
__device__ void compute_by_now(const T& value) {
  unsigned words[ceil_div(sizeof(T), sizeof(unsigned))] = {};
  memcpy(words, &value, sizeof(T));
  for (const unsigned word : words) asm volatile("" ::"r"(word));
}

/// Where records go. With a stride of 0 each overwrites the last, for a run that nobody listens to.
template <class Record>
struct Log {
  Record* first;
  int stride;

  __device__ Record& operator[](int event) const { return first[event * stride]; }
  __device__ Log from(int event) const { return {&(*this)[event], stride}; }
};

/// Takes up to `steps` steps, and writes their records to `log`.
/// `item(i)` and `draw(step in this call, i)` say where those come from. With `OneEach`, no thread
/// has more than one term.
template <bool OneEach, bool OneWarp, class Problem, class Item, class Draw>
__device__ void take_steps(const Problem& problem, int size, Crew<OneWarp> crew, int steps,
                           Progress<Problem>& progress, CellOf<Problem>* cells,
                           Log<RecordOf<Problem>> log, Item item, Draw draw) {
  // Through a shuffle, or the compiler would read the slow special register again in every step.
  const int rank = __shfl_sync(kAllLanes, static_cast<int>(threadIdx.x), lane_id());
  // A lone warp's lanes all store the same record, which is cheaper than branching round the store.
  const bool logs = OneWarp || rank == 0;
  StateOf<Problem>& state = progress.state;
  int taken = 0;
  for (; taken < steps; ++taken) {
    SumOf<Problem> sum{};
    StateOf<Problem> after;
    // The last step's record is made only while this step's total is awaited. Before the first
    // step there is none, and what is stored is overwritten or never read.
    const auto total_and_log = [&](const SumOf<Problem>& own) {
      sum = crew.total(own);
      if (logs) log[max(taken - 1, 0)] = problem.record(state);
    };

    if constexpr (OneEach && kHasCells<Problem>) {
      // No branch: a spare thread repeats the last term, and every thread prepares to win.
      const int mine = min(rank, size - 1);
      const auto change = problem.change(item(mine), cells);
      total_and_log(term_of(problem, item(mine), state, draw(taken, mine), cells));
      compute_by_now(change);
      after = problem.update(state, sum);
      if (problem.done(after)) break;
      if (sum.index == rank) problem.apply(change, cells);
    } else {
      for (int i = rank; i < size; i += crew.size) {
        sum = sum + term_of(problem, item(i), state, draw(taken, i), cells);
      }
      total_and_log(sum);
      after = problem.update(state, sum);
      if (problem.done(after)) break;
      if constexpr (kHasCells<Problem>) {
        if (rank == 0) problem.apply(problem.change(item(sum.index), cells), cells);
      }
    }
    state = after;
    crew.sync();
  }
  if (logs && taken > 0) log[taken - 1] = problem.record(state);
  progress.events += taken;
  progress.over |= taken < steps;
}

/// Runs in device memory, where they rest between launches. Block b of a launch advances run b.
template <class Problem>
struct Runs {
  Problem problem;
  int size;
  uint64_t most_events;
  Progress<Problem>* progress;
  CellOf<Problem>* cells;

  __device__ CellOf<Problem>* my_cells() const { return cells + blockIdx.x * cell_count(problem); }

  __device__ int steps_left(const Progress<Problem>& at, int wanted) const {
    const uint64_t left = at.over ? 0 : most_events - at.events;
    return left < static_cast<uint64_t>(wanted) ? static_cast<int>(left) : wanted;
  }

  __device__ void copy_cells(CellOf<Problem>* to, const CellOf<Problem>* from) const {
    const int count = static_cast<int>(cell_count(problem));
    for (int cell = threadIdx.x; cell < count; cell += blockDim.x) to[cell] = from[cell];
    __syncthreads();
  }

  /// Notes an end by the limit on events, and stores the progress here and in `copy`, if any.
  __device__ void save(Progress<Problem>& at, Progress<Problem>* copy) const {
    at.over |= at.events == most_events;
    if (threadIdx.x != 0) return;
    progress[blockIdx.x] = at;
    if (copy != nullptr) *copy = at;
  }
};

/// Hands out a kernel's dynamic shared memory. The host adds up `bytes` for the same pieces.
class SharedPieces {
 public:
  template <class T>
  __host__ __device__ static size_t bytes(size_t count) {
    return ceil_div(count * sizeof(T), 16) * 16;
  }

  template <class T>
  __device__ T* take(size_t count) {
    extern __shared__ uint4 dynamic_shared[];
    char* const piece = reinterpret_cast<char*>(dynamic_shared) + used_;
    used_ += bytes<T>(count);
    return reinterpret_cast<T*>(piece);
  }

 private:
  unsigned used_ = 0;
};

/// Threads for a step of `size` terms.
inline int crew_size(size_t size, int most = 1024) {
  return static_cast<int>(std::clamp<size_t>(ceil_div(size, kWarp) * kWarp, kWarp, most));
}

/// Returns `choose(one_warp, one_each)`, both as compile-time constants.
template <class Choose>
auto with_crew(size_t size, int threads, Choose choose) {
  if (size == 0 || size > static_cast<size_t>(threads)) {
    return choose(std::false_type{}, std::false_type{});
  }
  if (threads == kWarp) return choose(std::true_type{}, std::true_type{});
  return choose(std::false_type{}, std::true_type{});
}

}  // namespace stratbench::event_loop
