// One step, as a group of threads takes it. Every GPU strategy runs this same code.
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

/// Advances `state` and the cells, or returns false if the step would end the run.
/// `item(i)` and `draw(i)` say where those come from, and `meanwhile()` runs while the total is
/// awaited. With `OneEach`, no thread has more than one term.
template <bool OneEach, bool OneWarp, class Problem, class Item, class Draw, class Meanwhile>
__device__ bool take_step(const Problem& problem, int size, Crew<OneWarp> crew, int rank,
                          StateOf<Problem>& state, CellOf<Problem>* cells, Item item, Draw draw,
                          Meanwhile meanwhile) {
  SumOf<Problem> sum{};
  StateOf<Problem> after;
  if constexpr (OneEach && kHasCells<Problem>) {
    // To avoid a branch, a spare thread repeats the last term, and every thread prepares to win.
    const int mine = min(rank, size - 1);
    const auto change = problem.change(item(mine), cells);
    sum = crew.total(term_of(problem, item(mine), state, draw(mine), cells));
    meanwhile();
    compute_by_now(change);
    after = problem.update(state, sum);
    if (problem.done(after)) return false;
    if (sum.index == rank) problem.apply(change, cells);
  } else {
    for (int i = rank; i < size; i += crew.size) {
      sum = sum + term_of(problem, item(i), state, draw(i), cells);
    }
    sum = crew.total(sum);
    meanwhile();
    after = problem.update(state, sum);
    if (problem.done(after)) return false;
    if constexpr (kHasCells<Problem>) {
      if (rank == 0) problem.apply(problem.change(item(sum.index), cells), cells);
    }
  }
  state = after;
  crew.sync();
  return true;
}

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
