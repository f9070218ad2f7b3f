// graph: the work of `streams`, captured once as a graph.
//
// The host pays one launch instead of three calls a chunk. The driver decides what runs side by
// side.
//
// Pays when chunks are so many and small that the host cannot queue them fast enough.
#pragma once

#include <stratbench/core/graph.hpp>
#include <stratbench/overlap/streams.cuh>

namespace stratbench::overlap {

class StreamGraph {
 public:
  static constexpr Info info = as_rival({"graph", "The four streams, captured as a graph"});

  explicit StreamGraph(const Job& job)
      : streams_(job),
        graph_(Graph::capture([&](cudaStream_t stream) { streams_.enqueue(stream); })) {}

  void run(cudaStream_t stream) {
    graph_.launch(stream);
    wait(stream);
  }

 private:
  Streams streams_;
  Graph graph_;
};

}  // namespace stratbench::overlap
