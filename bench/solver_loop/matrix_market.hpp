// Reads a symmetric matrix with a positive diagonal from a Matrix Market coordinate file.
#pragma once

#include <stratbench/bench/harness/axis.hpp>
#include <stratbench/bench/solver_loop/sparse_matrix.hpp>

namespace stratbench::sparse {

/// No file within the limit on an input's size could hold more.
inline constexpr size_t kMostEntries = size_t{1} << 26U;

/// Throws BadInput, with the line and the cause.
Matrix parse_matrix_market(const bench::Input& input);

}  // namespace stratbench::sparse
