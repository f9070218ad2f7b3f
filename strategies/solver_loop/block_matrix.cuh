// One block's rows of a sparse matrix, kept as near to their threads as there is room for.
//
// The matrix is scaled on both sides to a diagonal of ones, which does the preconditioner's work
// once and for all. A column is a 16-bit place in the block's own copy of the vector, where the
// ghosts follow the block's rows. A thread with few rows holds their heads in registers. The other
// slices fill shared memory, and what is left over comes from the L2 cache in every pass.
#pragma once

#include <stratbench/core/sum.cuh>
#include <stratbench/solver_loop/row_plan.hpp>

#include <cstdint>

namespace stratbench::solver_loop {

/// A warp's lanes lie side by side, so that it reads a slice in three wide loads.
struct Slice {
  struct alignas(16) Values {
    double at[kSliceWidth / 2];
  };
  struct alignas(8) Places {
    uint16_t at[kSliceWidth];
  };

  /// One lane's part.
  struct Entries {
    Values values[2];
    Places places;

    __device__ double add_times(double sum, const double* vector) const {
      const double first = values[0].at[0] * vector[places.at[0]] + sum;
      const double second = values[1].at[0] * vector[places.at[2]];
      return (values[0].at[1] * vector[places.at[1]] + first) +
             (values[1].at[1] * vector[places.at[3]] + second);
    }
  };

  [[nodiscard]] __device__ Entries entries() const {
    return {{values[0][lane_id()], values[1][lane_id()]}, places[lane_id()]};
  }

  __device__ void set_entry(int entry, int place, double value) {
    values[entry / 2][lane_id()].at[entry % 2] = value;
    places[lane_id()].at[entry] = static_cast<uint16_t>(place);
  }

  Values values[2][kWarp];
  Places places[kWarp];
};

/// A RowPlan as a kernel sees it.
struct PlanView {
  int rows_per_block;
  const int* ghost_rows;
  const int* ghost_starts;
  const int* tail_starts;
  Slice* slices;  ///< For each block, its heads and then its tails.
  int most_ghosts;
  int slices_in_shared;
};

/// The rows and ghosts of the running block.
struct BlockRows {
  __device__ BlockRows(const PlanView& plan, int all_rows)
      : first(static_cast<int>(blockIdx.x) * plan.rows_per_block),
        rows(min(plan.rows_per_block, all_rows - first)),
        ghosts(plan.ghost_starts[blockIdx.x + 1] - plan.ghost_starts[blockIdx.x]),
        ghost_rows(plan.ghost_rows + plan.ghost_starts[blockIdx.x]) {}

  /// Which of the ghosts a row is, or -1.
  [[nodiscard]] __device__ int ghost_of(int row) const {
    int low = 0;
    for (int high = ghosts; low < high;) {
      const int middle = (low + high) / 2;
      if (ghost_rows[middle] < row) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low < ghosts && ghost_rows[low] == row ? low : -1;
  }

  int first;
  int rows;
  int ghosts;
  const int* ghost_rows;
};

/// The place in its block of this thread's row number k.
__device__ inline int place_of_row(int k) {
  return k * kRowThreads + static_cast<int>(threadIdx.x);
}

/// Hides from the compiler that a value is the same in every pass. It would otherwise keep all that
/// follows from it, such as an address for each row, and run out of registers.
__device__ inline int recomputed(int value) {
  asm volatile("" : "+r"(value));
  return value;
}

constexpr bool holds_heads_in_registers(int rows_per_thread) { return rows_per_thread <= 8; }

/// A thread reads only the entries that it wrote, so they need no barrier.
template <int Rows>
class BlockMatrix {
  static constexpr int kHeads = Rows * kRowWarps;
  static constexpr bool kInRegisters = holds_heads_in_registers(Rows);

 public:
  /// `tail_starts` is shared memory for kHeads + 1 values. A barrier must follow.
  __device__ BlockMatrix(const PlanView& plan, Slice* in_shared, int* tail_starts)
      : in_shared_(in_shared), slices_in_shared_(plan.slices_in_shared), tail_starts_(tail_starts) {
    const int* const mine = plan.tail_starts + blockIdx.x * kHeads;
    in_global_ = plan.slices + blockIdx.x * kHeads + mine[0];
    has_tails_ = mine[kHeads] > mine[0];
    for (int i = threadIdx.x; i <= kHeads; i += kRowThreads) {
      tail_starts[i] = kHeads + mine[i] - mine[0];
    }
  }

  /// Takes today's values. `scales` holds each place's factor. Returns false if this thread's rows
  /// are not those that were planned for, or `diagonal` is not theirs.
  __device__ bool load(const ConjugateGradient& system, const BlockRows& block,
                       const double* scales) {
    bool fits = true;
#pragma unroll 1
    for (int k = 0; k < Rows; ++k) fits &= load_row(k, system, block, scales);
    if constexpr (kInRegisters) {
#pragma unroll
      for (int k = 0; k < Rows; ++k) heads_[k] = slice(head_of(k)).entries();
    }
    return fits;
  }

  __device__ void multiply(const double* vector, double (&product)[Rows]) const {
    // With no branch between the heads, the loads of several rows are in flight together.
    const int room = recomputed(static_cast<int>(slices_in_shared_) - warp_id());
#pragma unroll
    for (int k = 0; k < Rows; ++k) {
      const Slice* const heads =
          k * kRowWarps < room ? in_shared_ + warp_id() : in_global_ + warp_id();
      const Slice::Entries head =
          kInRegisters ? heads_[kInRegisters ? k : 0] : heads[k * kRowWarps].entries();
      product[k] = head.add_times(vector[place_of_row(k)], vector);
    }
    if (!has_tails_) return;
#pragma unroll
    for (int k = 0; k < Rows; ++k) {
      const int end = tail_starts_[head_of(k) + 1];
#pragma unroll(kInRegisters ? 2 : 1)
      for (int index = tail_starts_[head_of(k)]; index < end; ++index) {
        product[k] = slice(index).entries().add_times(product[k], vector);
      }
    }
  }

 private:
  __device__ static int head_of(int k) { return k * kRowWarps + warp_id(); }

  [[nodiscard]] __device__ Slice& slice(int index) const {
    const auto in_shared = static_cast<unsigned>(index - (kInRegisters ? kHeads : 0));
    return in_shared < slices_in_shared_ ? in_shared_[in_shared] : in_global_[index];
  }

  __device__ bool load_row(int k, const ConjugateGradient& system, const BlockRows& block,
                           const double* scales) const {
    const int own = place_of_row(k);
    const int tail = tail_starts_[head_of(k)];
    const int room = kSliceWidth * (1 + tail_starts_[head_of(k) + 1] - tail);
    int filled = 0;
    const auto append = [&](int place, double value) {
      const int index = filled < kSliceWidth ? head_of(k) : tail + filled / kSliceWidth - 1;
      slice(index).set_entry(filled++ % kSliceWidth, place, value);
    };

    bool fits = true;
    if (own < block.rows) {
      const CsrMatrix& matrix = system.matrix;
      const int row = block.first + own;
      const int end = read_only(matrix.row_starts + row + 1);
      double diagonal = 0;
      for (int entry = read_only(matrix.row_starts + row); entry < end; ++entry) {
        const int column = read_only(matrix.columns + entry);
        const double value = read_only(matrix.values + entry);
        const int place = place_of_column(column, block);
        if (column == row) {
          diagonal += value;
        } else if (place >= 0 && filled < room) {
          append(place, value * (scales[own] * scales[place]));
        } else {
          fits = false;
        }
      }
      fits &= diagonal == read_only(system.diagonal + row);
    }
    while (filled < room) append(own, 0);
    return fits;
  }

  __device__ static int place_of_column(int column, const BlockRows& block) {
    if (column >= block.first && column < block.first + block.rows) return column - block.first;
    const int ghost = block.ghost_of(column);
    return ghost < 0 ? -1 : Rows * kRowThreads + ghost;
  }

  Slice::Entries heads_[kInRegisters ? Rows : 1];
  Slice* in_shared_;
  Slice* in_global_;
  unsigned slices_in_shared_;
  const int* tail_starts_;
  bool has_tails_;
};

}  // namespace stratbench::solver_loop
