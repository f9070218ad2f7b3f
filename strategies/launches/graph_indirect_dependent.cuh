// graph_indirect_dependent: `graph_indirect` with programmatic edges.
//
// A kernel now fetches its arguments while the one before still runs.
//
// It pays wherever `graph_indirect` does, on a GPU that has dependent launch.
#pragma once

#include <stratbench/launches/graph_indirect.cuh>

namespace stratbench::launches {

template <int Bytes>
struct GraphIndirectDependent : Requires<needs::dependent_launch>,
                                ReplayedIndirectly<Bytes, LaunchKind::dependent> {
  static constexpr Info info =
      for_problems_with(kReadsArguments, {"graph_indirect_dependent",
                                          "A graph with programmatic edges, arguments in memory",
                                          needs::dependent_launch});

  explicit GraphIndirectDependent(const Job<Bytes>& job)
      : ReplayedIndirectly<Bytes, LaunchKind::dependent>(job) {}
};

}  // namespace stratbench::launches
