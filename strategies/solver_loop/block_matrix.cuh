// One block's rows of a sparse matrix, kept as near to their threads as there is room for.
//
// The matrix is scaled on both sides to a diagonal of ones, which does the preconditioner's work
// once and for all. A column is a 16-bit place in the block's own copy of the vector, where the
// ghosts follow the block's rows. A thread with few rows holds their heads in registers. The other
// slices fill shared memory, and what is left over comes from the L2 cache in every pass.
#pragma once

#include <stratbench/core/sum.cuh>
#include <stratbench/solver_loop/row_plan.hpp>

namespace stratbench::solver_loop {

/// One row's part of a slice. An offset is that of an element of the vector, in bytes.
struct Entries {
  double2 values[2];
  unsigned offsets[kSliceWidth];

  __device__ double add_times(double sum, const double* vector) const {
    const auto at = [&](int entry) {
      return *reinterpret_cast<const double*>(reinterpret_cast<const char*>(vector) +
                                              offsets[entry]);
    };
    return (values[0].y * at(1) + (values[0].x * at(0) + sum)) +
           (values[1].y * at(3) + values[1].x * at(2));
  }
};

/// The same, as it is stored.
struct PackedEntries {
  double2 values[2];
  uint2 places;

  [[nodiscard]] __device__ Entries unpacked() const {
    constexpr unsigned kBytes = sizeof(double);
    return {{values[0], values[1]},
            {(places.x & 0xFFFFU) * kBytes, (places.x >> 16U) * kBytes,
             (places.y & 0xFFFFU) * kBytes, (places.y >> 16U) * kBytes}};
  }
};

/// A warp's lanes lie side by side, so that it reads a slice in three wide loads.
struct Slice {
  [[nodiscard]] __device__ PackedEntries read() const {
    return {{values[0][lane_id()], values[1][lane_id()]}, places[lane_id()]};
  }

  /// For a slice in global memory, which would only push all else out of the L1 cache.
  [[nodiscard]] __device__ PackedEntries read_from_l2() const {
    return {{__ldcg(&values[0][lane_id()]), __ldcg(&values[1][lane_id()])},
            __ldcg(&places[lane_id()])};
  }

  __device__ void write(const double (&the_values)[kSliceWidth],
                        const unsigned (&the_places)[kSliceWidth]) {
    values[0][lane_id()] = {the_values[0], the_values[1]};
    values[1][lane_id()] = {the_values[2], the_values[3]};
    places[lane_id()] = {the_places[0] | the_places[1] << 16U,
                         the_places[2] | the_places[3] << 16U};
  }

  double2 values[2][kWarp];
  uint2 places[kWarp];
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

constexpr bool holds_heads_in_registers(int rows_per_thread) { return rows_per_thread <= 8; }

/// Of a thread's rows, how many have their heads in shared memory if there is room.
constexpr int heads_in_shared(int rows_per_thread) {
  return holds_heads_in_registers(rows_per_thread) ? 0 : 11;
}

/// A thread reads only the entries that it wrote, so they need no barrier.
template <int Rows>
class BlockMatrix {
  static constexpr int kHeads = Rows * kRowWarps;
  static constexpr bool kInRegisters = holds_heads_in_registers(Rows);
  static constexpr int kNear = heads_in_shared(Rows);

 public:
  /// `tail_starts` is shared memory for kHeads + 1 values. A barrier must follow.
  __device__ BlockMatrix(const PlanView& plan, Slice* in_shared, int* tail_starts)
      : in_shared_(in_shared),
        slices_in_shared_(plan.slices_in_shared),
        tail_starts_(tail_starts),
        near_rows_(min(slices_in_shared_ / kRowWarps, kNear)) {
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
      for (int k = 0; k < Rows; ++k) heads_[k] = in_global_[head_of(k)].read().unpacked();
    }
    return fits;
  }

  /// `own(k)` is the vector's element of this thread's row number k.
  template <class Own>
  __device__ void multiply(const double* vector, Own own, double (&product)[Rows]) const {
    if constexpr (kInRegisters) {
#pragma unroll
      for (int k = 0; k < Rows; ++k) product[k] = heads_[k].add_times(own(k), vector);
    } else {
      multiply_heads_in_memory(vector, own, product);
    }
    if (!has_tails_) return;
#pragma unroll
    for (int k = 0; k < Rows; ++k) {
      const int end = tail_starts_[head_of(k) + 1];
#pragma unroll(kInRegisters ? 2 : 1)
      for (int index = tail_starts_[head_of(k)]; index < end; ++index) {
        product[k] = slice(index).read().unpacked().add_times(product[k], vector);
      }
    }
  }

 private:
  __device__ static int head_of(int k) { return k * kRowWarps + warp_id(); }

  /// Heads from the L2 cache are asked for several rows ahead. They come first, while the registers
  /// of most products are still free to receive them.
  template <class Own>
  __device__ void multiply_heads_in_memory(const double* vector, Own own,
                                           double (&product)[Rows]) const {
    constexpr int kAhead = 4;
    const Slice* const in_shared = in_shared_ + warp_id();
    const Slice* const in_global = in_global_ + warp_id();
    PackedEntries coming[kAhead];
#pragma unroll
    for (int k = kNear; k < kNear + kAhead; ++k) {
      coming[k % kAhead] = in_global[k * kRowWarps].read_from_l2();
    }
#pragma unroll
    for (int k = kNear; k < Rows; ++k) {
      product[k] = coming[k % kAhead].unpacked().add_times(own(k), vector);
      if (k + kAhead < Rows)
        coming[k % kAhead] = in_global[(k + kAhead) * kRowWarps].read_from_l2();
    }
#pragma unroll
    for (int k = 0; k < kNear; ++k) {
      const PackedEntries head = k < near_rows_ ? in_shared[k * kRowWarps].read()
                                                : in_global[k * kRowWarps].read_from_l2();
      product[k] = head.unpacked().add_times(own(k), vector);
    }
  }

  /// Shared memory has as many near heads as fit, and then tails.
  [[nodiscard]] __device__ Slice& slice(int index) const {
    const int heads = near_rows_ * kRowWarps;
    if (index < kHeads) return index < heads ? in_shared_[index] : in_global_[index];
    const int place = index - kHeads + heads;
    return place < slices_in_shared_ ? in_shared_[place] : in_global_[index];
  }

  __device__ bool load_row(int k, const ConjugateGradient& system, const BlockRows& block,
                           const double* scales) const {
    const CsrMatrix& matrix = system.matrix;
    const int own = place_of_row(k);
    const int row = block.first + own;
    const bool exists = own < block.rows;
    int entry = exists ? read_only(matrix.row_starts + row) : 0;
    const int end = exists ? read_only(matrix.row_starts + row + 1) : 0;
    double diagonal = 0;
    const auto skip_diagonal = [&] {
      for (; entry < end && read_only(matrix.columns + entry) == row; ++entry) {
        diagonal += read_only(matrix.values + entry);
      }
    };

    bool fits = true;
    const int tail = tail_starts_[head_of(k)];
    for (int index = tail - 1; index < tail_starts_[head_of(k) + 1]; ++index) {
      double values[kSliceWidth];
      unsigned places[kSliceWidth];
#pragma unroll
      for (int i = 0; i < kSliceWidth; ++i) {
        skip_diagonal();
        values[i] = 0;
        places[i] = own;
        if (entry >= end) continue;
        const int place = place_of_column(read_only(matrix.columns + entry), block);
        fits &= place >= 0;
        places[i] = max(place, 0);
        values[i] = read_only(matrix.values + entry++) * (scales[own] * scales[places[i]]);
      }
      slice(index < tail ? head_of(k) : index).write(values, places);
    }
    skip_diagonal();
    return fits && entry >= end && (!exists || diagonal == read_only(system.diagonal + row));
  }

  __device__ static int place_of_column(int column, const BlockRows& block) {
    if (column >= block.first && column < block.first + block.rows) return column - block.first;
    const int ghost = block.ghost_of(column);
    return ghost < 0 ? -1 : Rows * kRowThreads + ghost;
  }

  Entries heads_[kInRegisters ? Rows : 1];
  Slice* in_shared_;
  Slice* in_global_;
  int slices_in_shared_;
  const int* tail_starts_;
  int near_rows_;
  bool has_tails_;
};

}  // namespace stratbench::solver_loop
