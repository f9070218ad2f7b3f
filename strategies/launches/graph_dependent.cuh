// graph_dependent: the launches of `dependent` are captured, which gives programmatic edges.
//
// The graph removes the host's cost of each launch, and the edges hide most of the gap between one
// node and the next.
//
// It pays wherever `graph` does, if each kernel can be given the call that waits for the one
// before.
#pragma once

#include <stratbench/launches/dependent.cuh>
#include <stratbench/launches/graph.cuh>

namespace stratbench::launches {

template <int Bytes>
struct GraphDependent : Replayed<Dependent<Bytes>, Bytes> {
  static constexpr Info info{"graph_dependent", "A graph with programmatic edges",
                             needs::dependent_launch};

  explicit GraphDependent(const Job<Bytes>& job)
      : Replayed<Dependent<Bytes>, Bytes>(unchanging(job)) {}
};

}  // namespace stratbench::launches
