// An owner of a ready-to-launch CUDA graph, made by capturing ordinary stream calls.
#pragma once

#include <stratbench/core/error.hpp>
#include <stratbench/core/stream.hpp>

#include <cuda_runtime_api.h>

#include <functional>

namespace stratbench {

inline bool is_capturing(cudaStream_t stream) {
  cudaStreamCaptureStatus status{};
  STRATBENCH_CHECK(cudaStreamIsCapturing(stream, &status));
  return status != cudaStreamCaptureStatusNone;
}

class Graph {
 public:
  using Description = Owned<cudaGraph_t, cudaGraphDestroy>;
  using LoopBody = std::function<void(cudaStream_t, cudaGraphConditionalHandle)>;

  Graph() = default;

  /// Instantiates `graph`, which stays the caller's.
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

  /// The graph of whatever `enqueue(stream)` queues.
  static Graph capture(const std::function<void(cudaStream_t)>& enqueue) {
    return Graph(record(Stream(), enqueue).get());
  }

  /// The same work, captured in the given stream and not yet instantiated.
  static Description record(cudaStream_t stream, const std::function<void(cudaStream_t)>& enqueue) {
    STRATBENCH_CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal));
    return Description(end_capture_after(enqueue, stream, true));
  }

  /// A do-while loop round whatever `enqueue(stream, condition)` queues. A kernel in the body ends
  /// the loop with `cudaGraphSetConditional(condition, 0)`.
  static Graph capture_loop(const LoopBody& enqueue) {
    const Description graph = empty_description();
    add_loop(graph.get(), nullptr, 0, new_condition(graph.get()), enqueue);
    return Graph(graph.get());
  }

  /// Adds the same loop to the graph that `stream` is capturing, which could not launch a graph.
  /// `start` must queue a kernel that sets the condition to 1. CUDA applies the default only when
  /// the outermost graph is launched, so inside another loop it would hold for the first trip
  /// alone.
  static void add_loop_to_capture(cudaStream_t stream, const LoopBody& start,
                                  const LoopBody& enqueue) {
    const cudaGraphConditionalHandle condition = new_condition(capture_of(stream).graph);
    start(stream, condition);
    const Capture capture = capture_of(stream);
    continue_after(add_loop(capture.graph, capture.last, capture.count, condition, enqueue),
                   stream);
  }

  /// Adds a copy of `child` to the graph that `stream` is capturing.
  static void add_to_capture(cudaStream_t stream, cudaGraph_t child) {
    const Capture capture = capture_of(stream);
    cudaGraphNode_t node = nullptr;
    STRATBENCH_CHECK(
        cudaGraphAddChildGraphNode(&node, capture.graph, capture.last, capture.count, child));
    continue_after(node, stream);
  }

  /// A copy of what `stream` has captured so far.
  static Description copy_of_capture(cudaStream_t stream) {
    cudaGraph_t copy = nullptr;
    STRATBENCH_CHECK(cudaGraphClone(&copy, capture_of(stream).graph));
    return Description(copy);
  }

  [[nodiscard]] cudaGraphExec_t executable() const { return executable_.get(); }

  void launch(cudaStream_t stream) const {
    STRATBENCH_CHECK(cudaGraphLaunch(executable_.get(), stream));
  }

  /// A stream that is capturing cannot launch a graph, so `again(stream)` then queues its work.
  template <class Enqueue>
  void launch_or_capture(cudaStream_t stream, Enqueue again) const {
    if (is_capturing(stream)) {
      again(stream);
    } else {
      launch(stream);
    }
  }

 private:
  /// A graph that is being captured, and the nodes that its next one will follow.
  struct Capture {
    cudaGraph_t graph = nullptr;
    const cudaGraphNode_t* last = nullptr;
    size_t count = 0;
  };

  static Capture capture_of(cudaStream_t stream) {
    cudaStreamCaptureStatus status{};
    Capture capture;
#if CUDART_VERSION >= 13000
    STRATBENCH_CHECK(cudaStreamGetCaptureInfo(stream, &status, nullptr, &capture.graph,
                                              &capture.last, nullptr, &capture.count));
#else
    STRATBENCH_CHECK(cudaStreamGetCaptureInfo(stream, &status, nullptr, &capture.graph,
                                              &capture.last, &capture.count));
#endif
    return capture;
  }

  static void continue_after(cudaGraphNode_t node, cudaStream_t stream) {
#if CUDART_VERSION >= 13000
    STRATBENCH_CHECK(cudaStreamUpdateCaptureDependencies(stream, &node, nullptr, 1,
                                                         cudaStreamSetCaptureDependencies));
#else
    STRATBENCH_CHECK(
        cudaStreamUpdateCaptureDependencies(stream, &node, 1, cudaStreamSetCaptureDependencies));
#endif
  }

  static cudaGraphConditionalHandle new_condition(cudaGraph_t graph) {
    cudaGraphConditionalHandle condition = 0;
    STRATBENCH_CHECK(
        cudaGraphConditionalHandleCreate(&condition, graph, 1, cudaGraphCondAssignDefault));
    return condition;
  }

  static cudaGraphNode_t add_loop(cudaGraph_t graph, const cudaGraphNode_t* before, size_t count,
                                  cudaGraphConditionalHandle condition, const LoopBody& enqueue) {
    cudaGraphNodeParams loop = {};
    loop.type = cudaGraphNodeTypeConditional;
    loop.conditional.handle = condition;
    loop.conditional.type = cudaGraphCondTypeWhile;
    loop.conditional.size = 1;
    cudaGraphNode_t node = nullptr;
#if CUDART_VERSION >= 13000
    STRATBENCH_CHECK(cudaGraphAddNode(&node, graph, before, nullptr, count, &loop));
#else
    STRATBENCH_CHECK(cudaGraphAddNode(&node, graph, before, count, &loop));
#endif
    const Stream body;
    STRATBENCH_CHECK(cudaStreamBeginCaptureToGraph(body, loop.conditional.phGraph_out[0], nullptr,
                                                   nullptr, 0, cudaStreamCaptureModeThreadLocal));
    end_capture_after([&](cudaStream_t stream) { enqueue(stream, condition); }, body, false);
    return node;
  }

  static cudaGraph_t end_capture_after(const std::function<void(cudaStream_t)>& enqueue,
                                       cudaStream_t stream, bool owns_graph) {
    cudaGraph_t graph = nullptr;
    try {
      enqueue(stream);
    } catch (...) {
      // An open capture would make this thread's later CUDA calls fail.
      if (cudaStreamEndCapture(stream, &graph) == cudaSuccess && owns_graph)
        cudaGraphDestroy(graph);
      cudaGetLastError();
      throw;
    }
    STRATBENCH_CHECK(cudaStreamEndCapture(stream, &graph));
    return graph;
  }

  Owned<cudaGraphExec_t, cudaGraphExecDestroy> executable_;
};

}  // namespace stratbench
