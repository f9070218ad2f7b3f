// graph_while: the loop is a WHILE node of a graph. The pass kernel sets the condition.
//
// The host launches once and no pass is wasted, but each trip round the node costs several times
// what a plain graph node does.
//
// It pays when the number of passes varies widely, or the host has other work meanwhile.
#pragma once

#include <stratbench/core/graph.hpp>
#include <stratbench/reduce_loop/device_passes.cuh>

namespace stratbench::reduce_loop {

/// Leaves the graph when the loop is done, and now and then before, so that no launch is endless.
struct SetLoopCondition {
  static constexpr unsigned kPassesPerLaunch = 256;
  /// This stands in for the count when no host is there to launch the graph again.
  static constexpr unsigned kUncounted = ~0U;

  cudaGraphConditionalHandle condition;
  unsigned* passes;

  __device__ void operator()(bool done) const {
    if (*passes == kUncounted && !done) return;
    const bool leave = done || *passes + 1 == kPassesPerLaunch;
    *passes = leave ? 0 : *passes + 1;
    if (leave) cudaGraphSetConditional(condition, 0);
  }
};

template <class Problem>
__global__ void enter_loop(cudaGraphConditionalHandle condition) {
  cudaGraphSetConditional(condition, 1);
}

template <class Problem>
class GraphWhile : Requires<needs::conditional_graphs> {
 public:
  static constexpr Info info{"graph_while", "A graph whose WHILE node repeats the pass",
                             needs::conditional_graphs, gives_up::nothing, block_knob()};
  static constexpr size_t kSharedBytes = kBlockSumBytes<SumOf<Problem>>;

  explicit GraphWhile(const Problem& problem, int block = info.knob.preset)
      : passes_(problem, info.knob.checked(block)), graph_(Graph::capture_loop(body())) {}

  StateOf<Problem> run(cudaStream_t stream) {
    // A queued loop also reports its end to the host, which must not be taken for this one's.
    if (was_enqueued_) wait(stream);
    return passes_.run(stream, [&] { graph_.launch(stream); });
  }

  const StateOf<Problem>* enqueue(cudaStream_t stream) {
    was_enqueued_ = true;
    return passes_.enqueue(stream, [&] {
      launch(store_value<unsigned>, {}, stream, passes_in_launch_.data(),
             SetLoopCondition::kUncounted);
      graph_.launch_or_capture(
          stream, [&](cudaStream_t) { Graph::add_loop_to_capture(stream, enter, body()); });
    });
  }

  void rebind(const Problem& problem) {
    passes_.rebind(problem);
    graph_ = Graph::capture_loop(body());
  }

 private:
  static void enter(cudaStream_t stream, cudaGraphConditionalHandle condition) {
    launch(enter_loop<Problem>, {}, stream, condition);
  }

  Graph::LoopBody body() const {
    return [this](cudaStream_t stream, cudaGraphConditionalHandle condition) {
      passes_.enqueue_pass(stream, {condition, passes_in_launch_.data()});
    };
  }

  bool was_enqueued_ = false;
  DevicePasses<Problem, SetLoopCondition> passes_;
  DeviceBuffer<unsigned> passes_in_launch_ = DeviceBuffer<unsigned>::zeroed(1);
  Graph graph_;
};

}  // namespace stratbench::reduce_loop
