// graph: the launches of `stream` are captured once, and the graph is launched for each replay.
//
// The host pays for one launch, and the GPU moves from node to node by itself. Capturing and
// instantiating cost more than one run in a stream, so the graph has to be replayed to pay.
//
// It pays for a chain of a few short kernels or more, which is replayed with the same arguments.
#pragma once

#include <stratbench/core/graph.hpp>
#include <stratbench/launches/stream.cuh>

namespace stratbench::launches {

/// A graph of whatever `Launches` queues.
template <class Launches, int Bytes>
class Replayed {
 public:
  explicit Replayed(const Job<Bytes>& job) : job_(job), launches_(job), graph_(capture()) {}

  const uint32_t* run(cudaStream_t stream) {
    const uint32_t* const answer = enqueue(stream);
    wait(stream);
    return answer;
  }

  const uint32_t* enqueue(cudaStream_t stream) const {
    graph_.launch_or_capture(stream, [&](cudaStream_t) { launches_.enqueue(stream); });
    return job_.answer();
  }

  /// A graph holds its pointers, so it is captured again.
  void rebind(const Job<Bytes>& job) {
    job_.rebind(job);
    launches_.rebind(job);
    graph_ = capture();
  }

 private:
  Graph capture() const {
    return Graph::capture([&](cudaStream_t stream) { launches_.enqueue(stream); });
  }

  Job<Bytes> job_;
  Launches launches_;
  Graph graph_;
};

template <int Bytes>
struct PlainGraph : Replayed<InStream<Bytes>, Bytes> {
  static constexpr Info info = as_rival({"graph", "A graph, captured once and replayed"});

  explicit PlainGraph(const Job<Bytes>& job) : Replayed<InStream<Bytes>, Bytes>(unchanging(job)) {}
};

}  // namespace stratbench::launches
