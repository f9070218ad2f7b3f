// What a graph costs: a kernel node in a chain, building such a chain, and a trip round a WHILE
// node.
//
// A graph pays once it is launched more often than the price of building a node divided by what a
// node saves over a queued launch.
#pragma once

#include <stratbench/core/graph.hpp>
#include <stratbench/overheads/probe.cuh>

namespace stratbench::overheads {

template <int Nodes>
struct Chain : Counted<Nodes> {
  [[nodiscard]] Graph build() const {
    return Graph::capture([&](cudaStream_t stream) {
      for (int node = 0; node < Nodes; ++node) this->launch_one(stream);
    });
  }
};

class GraphNode : public Chain<512> {
 public:
  static constexpr Info info{"graph_node", "A kernel node in a graph that is already built"};

  explicit GraphNode(Job) {}

  void run(cudaStream_t stream) {
    graph_.launch(stream);
    wait(stream);
  }

 private:
  Graph graph_ = build();
};

struct GraphBuild : Chain<64> {
  static constexpr Info info{
      "graph_build", "A node captured, instantiated, run once and destroyed, in a chain of 64"};

  explicit GraphBuild(Job) {}

  void run(cudaStream_t stream) {
    const Graph graph = build();
    graph.launch(stream);
    wait(stream);
  }
};

template <int Passes>
__global__ void count_pass(Tally* tally, cudaGraphConditionalHandle condition) {
  if (++*tally % Passes == 0) cudaGraphSetConditional(condition, 0);
}

class WhilePass : Requires<needs::conditional_graphs>, public Counted<256> {
 public:
  static constexpr Info info{"while_pass", "A pass of a graph's WHILE node",
                             needs::conditional_graphs};

  explicit WhilePass(Job)
      : graph_(Graph::capture_loop([&](cudaStream_t stream, cudaGraphConditionalHandle condition) {
          launch(count_pass<kOperations>, {}, stream, tally(), condition);
        })) {}

  void run(cudaStream_t stream) {
    graph_.launch(stream);
    wait(stream);
  }

 private:
  Graph graph_;
};

}  // namespace stratbench::overheads
