// graph: the queued copies, captured once as a graph.
//
// The host pays one launch, but the engine still takes the pieces one command at a time.
//
// Pays when the same pieces are copied many times, and the host's time is what counts.
#pragma once

#include <stratbench/batching/job.hpp>
#include <stratbench/core/graph.hpp>

namespace stratbench::batching {

class CopyGraph {
 public:
  static constexpr Info info = as_rival({"graph", "A graph with a copy node for each piece"});

  explicit CopyGraph(const Job& job)
      : graph_(Graph::capture([&](cudaStream_t stream) {
          for (size_t piece = 0; piece < job.pieces.size(); ++piece)
            job.enqueue_copy(piece, stream);
        })) {}

  void run(cudaStream_t stream) {
    graph_.launch(stream);
    wait(stream);
  }

 private:
  Graph graph_;
};

}  // namespace stratbench::batching
