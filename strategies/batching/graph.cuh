// graph: the queued copies, captured once as a graph.
//
// The host pays one launch, but the engine still takes the pieces one command at a time.
//
// It pays when the same pieces are copied many times, and the host's time is what counts.
#pragma once

#include <stratbench/batching/queued_copies.cuh>
#include <stratbench/core/graph_of.hpp>

namespace stratbench::batching {

class CopyGraph : public GraphOf<QueuedCopies, Job> {
 public:
  static constexpr Info info = as_rival({"graph", "A graph with a copy node for each piece"});

  using GraphOf::GraphOf;
};

}  // namespace stratbench::batching
