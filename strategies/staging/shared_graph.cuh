// shared_graph: the launches of shared_async, captured once as a graph.
//
// It differs from global_graph only in where the table is when it is read.
//
// It pays when reads are scattered, and the launches have to stay separate kernels.
#pragma once

#include <stratbench/core/graph_of.hpp>
#include <stratbench/staging/shared_async.cuh>

namespace stratbench::staging {

class SharedGraph : public GraphOf<SharedAsync, Job> {
 public:
  static constexpr Info info{"shared_graph", "Shared memory, with the launches in a graph",
                             needs::async_copy};

  using GraphOf::GraphOf;
};

}  // namespace stratbench::staging
