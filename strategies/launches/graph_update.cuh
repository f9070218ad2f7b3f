// graph_update: the chain is captured for every replay, and cudaGraphExecUpdate copies its
// arguments into the executable graph.
//
// That saves instantiating, and needs no knowledge of the nodes, so it works on a library's calls.
// The new graph must have the shape of the old one.
//
// It pays when the arguments change, the launches are not your own, and capturing is the quicker
// call.
#pragma once

#include <stratbench/core/graph.hpp>
#include <stratbench/launches/stream.cuh>

namespace stratbench::launches {

template <int Bytes>
class GraphUpdate {
 public:
  static constexpr Info info =
      as_rival({"graph_update", "A graph, updated by cudaGraphExecUpdate"});

  explicit GraphUpdate(const Job<Bytes>& job) : job_(changing(job)), launches_(job) {
    if (job.changes == Changes::shape) throw Unsupported("an update cannot change a graph's shape");
    cudaGraphExec_t executable = nullptr;
    STRATBENCH_CHECK(cudaGraphInstantiate(&executable, capture().get(), 0));
    executable_.reset(executable);
  }

  const uint32_t* run(cudaStream_t stream) {
    const auto graph = capture();
    cudaGraphExecUpdateResultInfo why_not{};
    STRATBENCH_CHECK(cudaGraphExecUpdate(executable_.get(), graph.get(), &why_not));
    STRATBENCH_CHECK(cudaGraphLaunch(executable_.get(), stream));
    wait(stream);
    return job_.answer();
  }

  void rebind(const Job<Bytes>& job) {
    job_.rebind(job);
    launches_.rebind(job);
  }

 private:
  Owned<cudaGraph_t, cudaGraphDestroy> capture() const {
    return Graph::record(capturing_, [&](cudaStream_t stream) { launches_.enqueue(stream); });
  }

  Job<Bytes> job_;
  InStream<Bytes> launches_;
  Stream capturing_;
  Owned<cudaGraphExec_t, cudaGraphExecDestroy> executable_;
};

}  // namespace stratbench::launches
