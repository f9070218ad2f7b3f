// Keeps a problem's table in shared memory, for the strategies whose names end in _shared.
#pragma once

#include <stratbench/event_loop/problem.cuh>

namespace stratbench::event_loop {

/// What a launch copies to shared memory first. For a single step, the cells are not worth it.
enum class Stage { nothing, table, cells, cells_and_table };

template <Stage What>
inline constexpr bool kStagesTable = What == Stage::table || What == Stage::cells_and_table;
template <Stage What>
inline constexpr bool kStagesCells = What == Stage::cells || What == Stage::cells_and_table;

/// Hands out a kernel's dynamic shared memory. The host adds up `bytes` for the same pieces.
class SharedPieces {
 public:
  template <class T>
  __host__ __device__ static size_t bytes(size_t count) {
    return ceil_div(count * sizeof(T), 16) * 16;
  }

  template <class T>
  __device__ T* take(size_t count) {
    char* const piece = dynamic_shared<char>() + used_;
    used_ += bytes<T>(count);
    return reinterpret_cast<T*>(piece);
  }

 private:
  unsigned used_ = 0;
};

/// The block copies the table's `size` rows. They can be read after its next barrier.
template <class Problem>
__device__ const ItemOf<Problem>* stage_table(const Problem& problem, int size,
                                              SharedPieces& shared) {
  ItemOf<Problem>* const table = shared.take<ItemOf<Problem>>(size);
  for (int i = threadIdx.x; i < size; i += blockDim.x) table[i] = item_of(problem, i);
  return table;
}

}  // namespace stratbench::event_loop
