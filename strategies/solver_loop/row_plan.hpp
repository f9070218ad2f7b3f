// Shares a sparse matrix among blocks that each keep their rows for a whole solve.
//
// A block owns contiguous rows. The rows of other blocks that its columns name are its ghosts. The
// plan depends only on where the entries are, so their values may change from solve to solve.
#pragma once

#include <stratbench/core/buffer.hpp>
#include <stratbench/core/device.cuh>
#include <stratbench/solver_loop/conjugate_gradient.cuh>

#include <algorithm>
#include <stdexcept>
#include <vector>

namespace stratbench::solver_loop {

/// With so few threads, each may have 255 registers. Thread t has the block's rows t, t + 256, ...
inline constexpr int kRowThreads = 256;
inline constexpr int kRowWarps = kRowThreads / kWarp;

/// Entries are stored in slices, which hold this many for each row of a warp. Every row is in one
/// slice, its head. A warp's longest row decides how many more follow, its tail.
inline constexpr int kSliceWidth = 4;

struct RowPlan {
  /// `matrix` is on the device, and each block has room for `rows_per_thread` in each thread.
  RowPlan(const CsrMatrix& matrix, int the_blocks, int rows_per_thread)
      : blocks(the_blocks), rows_per_block(static_cast<int>(ceil_div(matrix.rows, blocks))) {
    std::vector<int> row_starts;
    download(matrix.row_starts, matrix.rows + 1, row_starts);
    if (row_starts.front() < 0 || row_starts.back() > matrix.entries ||
        !std::is_sorted(row_starts.begin(), row_starts.end())) {
      throw std::invalid_argument("the matrix's row_starts must rise from 0 to its entries");
    }
    // One block's columns stay in the CPU's cache. Fresh pages for all would take longer than the
    // rest of the plan.
    std::vector<int> columns;
    for (int block = 0; block < blocks; ++block) {
      const int first = std::min(block * rows_per_block, matrix.rows);
      const int end = std::min(first + rows_per_block, matrix.rows);
      download(matrix.columns + row_starts[first], row_starts[end] - row_starts[first], columns);
      add_block(first, end, &row_starts[first], columns.data(), rows_per_thread);
    }
    const auto is_outside = [&](int row) { return row < 0 || row >= matrix.rows; };
    if (std::any_of(ghost_rows.begin(), ghost_rows.end(), is_outside)) {
      throw std::invalid_argument("a column's index is outside the matrix");
    }
  }

  int blocks;
  int rows_per_block;
  std::vector<int> ghost_rows;  ///< Each block's, in ascending order.
  std::vector<int> ghost_starts = {0};
  std::vector<int> tail_starts = {0};  ///< For each 32 rows, the slices of all earlier tails.

 private:
  static void download(const int* from, size_t count, std::vector<int>& to) {
    to.resize(count);
    STRATBENCH_CHECK(cudaMemcpy(to.data(), from, count * sizeof(int), cudaMemcpyDefault));
  }

  /// `row_starts` and `column` begin at the block's first row.
  void add_block(int first, int end, const int* row_starts, const int* column,
                 int rows_per_thread) {
    for (int warp = 0; warp < rows_per_thread * kRowWarps; ++warp) {
      int longest = 1;
      for (int row = first + warp * kWarp; row < std::min(first + (warp + 1) * kWarp, end); ++row) {
        // The diagonal is scaled to 1, and takes no place.
        int length = 0;
        for (int left = row_starts[row - first + 1] - row_starts[row - first]; left > 0; --left) {
          length += *column != row;
          if (*column < first || *column >= end) ghost_rows.push_back(*column);
          ++column;
        }
        longest = std::max(longest, length);
      }
      tail_starts.push_back(tail_starts.back() + (longest - 1) / kSliceWidth);
    }
    const auto mine = ghost_rows.begin() + ghost_starts.back();
    std::sort(mine, ghost_rows.end());
    ghost_rows.erase(std::unique(mine, ghost_rows.end()), ghost_rows.end());
    ghost_starts.push_back(static_cast<int>(ghost_rows.size()));
  }
};

/// The longest of the ranges that `starts` marks off, taking `stride` of them as one.
inline int longest_range(const std::vector<int>& starts, size_t stride = 1) {
  int longest = 0;
  for (size_t i = stride; i < starts.size(); i += stride) {
    longest = std::max(longest, starts[i] - starts[i - stride]);
  }
  return longest;
}

}  // namespace stratbench::solver_loop
