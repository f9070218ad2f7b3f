// shared_graph: the launches of shared_async, captured once as a graph.
//
// It differs from global_graph only in where the table is when it is read.
//
// Pays when reads are scattered, and the launches have to stay separate kernels.
#pragma once

#include <stratbench/core/graph.hpp>
#include <stratbench/staging/shared_async.cuh>

namespace stratbench::staging {

class SharedGraph : Requires<needs::async_copy> {
 public:
  static constexpr Info info{"shared_graph",
                             "Copied to shared memory at every launch; the launches are a graph",
                             needs::async_copy};

  explicit SharedGraph(const Job& job) {
    reserve_shared_memory(stage_async_and_read<>, job.padded_bytes());
    graph_ = Graph::capture([&](cudaStream_t stream) {
      for (int number = 0; number < job.launches; ++number) {
        launch(stage_async_and_read<>, {job.blocks, kBlock, job.padded_bytes()}, stream, job,
               number);
      }
    });
  }

  void run(cudaStream_t stream) {
    graph_.launch(stream);
    wait(stream);
  }

 private:
  Graph graph_;
};

}  // namespace stratbench::staging
