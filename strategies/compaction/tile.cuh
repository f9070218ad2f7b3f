// A block's items, solved and lined up for writing. There are two kinds of tile, with one
// interface:
//
//   kItemsPerThread
//   shape(kernel, items, block)          the launch that gives each tile a block of this kernel
//   Tile(problem, first, end, number)    solves that tile of the items from `first` to `end`
//   total()                              the number of its records
//   write(output, start)                 writes them, in order, from position `start()` on
//
// All threads of the block construct it and call `write`. They call `start` once, as late as
// possible, and only thread 0's answer counts.
#pragma once

#include <stratbench/compaction/parked_tile.cuh>
#include <stratbench/compaction/register_tile.cuh>

namespace stratbench::compaction {

template <class Problem>
inline constexpr bool kHasSmallRecords =
    !kIsTagged<Problem> && Problem::kMost == 1 && sizeof(RecordOf<Problem>) <= 8;

/// Without `Keep`, a tile only counts, and uses no dynamic shared memory.
template <class Problem, bool Keep = true>
using Tile = std::conditional_t<kHasSmallRecords<Problem>, RegisterTile<Problem, Keep>,
                                ParkedTile<Problem, Keep>>;

}  // namespace stratbench::compaction
