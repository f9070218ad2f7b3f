// An owner of a ready-to-launch CUDA graph, made by capturing ordinary stream calls.
#pragma once

#include <stratbench/core/error.hpp>
#include <stratbench/core/stream.hpp>

#include <cuda_runtime_api.h>

#include <functional>

namespace stratbench {

class Graph {
 public:
  Graph() = default;

  /// The graph of whatever `enqueue(stream)` queues.
  static Graph capture(const std::function<void(cudaStream_t)>& enqueue) {
    const Description graph = empty_description();
    capture_into(graph.get(), enqueue);
    return Graph(graph.get());
  }

  /// A do-while loop round whatever `enqueue(stream, condition)` queues. A kernel in the body ends
  /// the loop with `cudaGraphSetConditional(condition, 0)`.
  static Graph capture_loop(
      const std::function<void(cudaStream_t, cudaGraphConditionalHandle)>& enqueue) {
    const Description graph = empty_description();
    cudaGraphConditionalHandle condition = 0;
    STRATBENCH_CHECK(
        cudaGraphConditionalHandleCreate(&condition, graph.get(), 1, cudaGraphCondAssignDefault));
    cudaGraphNodeParams loop = {};
    loop.type = cudaGraphNodeTypeConditional;
    loop.conditional.handle = condition;
    loop.conditional.type = cudaGraphCondTypeWhile;
    loop.conditional.size = 1;
    cudaGraphNode_t node = nullptr;
#if CUDART_VERSION >= 13000
    STRATBENCH_CHECK(cudaGraphAddNode(&node, graph.get(), nullptr, nullptr, 0, &loop));
#else
    STRATBENCH_CHECK(cudaGraphAddNode(&node, graph.get(), nullptr, 0, &loop));
#endif
    capture_into(loop.conditional.phGraph_out[0],
                 [&](cudaStream_t stream) { enqueue(stream, condition); });
    return Graph(graph.get());
  }

  void launch(cudaStream_t stream) const {
    STRATBENCH_CHECK(cudaGraphLaunch(executable_.get(), stream));
  }

 private:
  using Description = Owned<cudaGraph_t, cudaGraphDestroy>;

  explicit Graph(cudaGraph_t graph) {
    cudaGraphExec_t executable = nullptr;
    STRATBENCH_CHECK(cudaGraphInstantiate(&executable, graph, 0));
    executable_.reset(executable);
  }

  static Description empty_description() {
    cudaGraph_t graph = nullptr;
    STRATBENCH_CHECK(cudaGraphCreate(&graph, 0));
    return Description(graph);
  }

  static void capture_into(cudaGraph_t graph, const std::function<void(cudaStream_t)>& enqueue) {
    const Stream stream;
    STRATBENCH_CHECK(cudaStreamBeginCaptureToGraph(stream, graph, nullptr, nullptr, 0,
                                                   cudaStreamCaptureModeThreadLocal));
    try {
      enqueue(stream);
    } catch (...) {
      // An open capture would make this thread's later CUDA calls fail.
      cudaStreamEndCapture(stream, &graph);
      throw;
    }
    STRATBENCH_CHECK(cudaStreamEndCapture(stream, &graph));
  }

  Owned<cudaGraphExec_t, cudaGraphExecDestroy> executable_;
};

}  // namespace stratbench
