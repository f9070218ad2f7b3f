// Turns a strategy whose `enqueue` returns nothing into one that launches the same work as a graph.
#pragma once

#include <stratbench/core/graph.hpp>

namespace stratbench {

template <class Strategy, class Job>
class GraphOf {
 public:
  explicit GraphOf(const Job& job) : plain_(job), graph_(capture()) {}

  void run(cudaStream_t stream) {
    graph_.launch(stream);
    wait(stream);
  }

  void enqueue(cudaStream_t stream) const {
    graph_.launch_or_capture(stream, [&](cudaStream_t) { plain_.enqueue(stream); });
  }

  /// A graph holds its pointers, so it is captured again.
  void rebind(const Job& job) {
    plain_.rebind(job);
    graph_ = capture();
  }

 private:
  Graph capture() const {
    return Graph::capture([&](cudaStream_t stream) { plain_.enqueue(stream); });
  }

  Strategy plain_;
  Graph graph_;
};

}  // namespace stratbench
