// Sequences of calls whose prices a prediction needs, as probes like those of the price list.
#pragma once

#include <stratbench/core/graph.hpp>
#include <stratbench/overheads/probe.cuh>

namespace stratbench::prices {

using overheads::Counted;
using overheads::Job;
using overheads::Tally;

/// A wait that finds nothing to wait for.
struct IdleWait : Counted<1> {
  static constexpr int kWaits = 256;

  explicit IdleWait(Job) {}

  static double operations() { return kWaits; }

  void run(cudaStream_t stream) {
    launch_one(stream);
    for (int i = 0; i < kWaits; ++i) wait(stream);
  }
};

template <int Cycles>
__global__ void count_slowly(Tally* tally) {
  for (const long long start = clock64(); clock64() - start < Cycles;) {
  }
  ++*tally;
}

/// A launch, and a copy of its result into an ordinary variable.
template <int Cycles>
struct LaunchAndRead : Counted<16> {
  explicit LaunchAndRead(Job) {}

  void run(cudaStream_t stream) {
    for (int i = 0; i < kOperations; ++i) {
      Cycles == 0 ? launch_one(stream) : launch(count_slowly<Cycles>, {}, stream, tally());
      Tally result = 0;
      // A copy to pageable memory returns only when it is done.
      copy_async(&result, tally(), 1, stream);
    }
  }
};

/// A graph of one node, launched again and again.
class Replay : public Counted<32> {
 public:
  explicit Replay(Job) : graph_(Graph::capture([&](cudaStream_t stream) { launch_one(stream); })) {}

  void run(cudaStream_t stream) {
    for (int i = 0; i < kOperations; ++i) graph_.launch(stream);
    wait(stream);
  }

 private:
  Graph graph_;
};

enum class Joint { nothing, copy, fill };
enum class Form { stream, graph, graph_each };

/// Kernels so long that the host stays ahead. The differences between these rows are what the GPU
/// itself takes from one kernel to the next.
template <Joint What, Form How>
class Between : public Counted<96> {
 public:
  explicit Between(Job) {
    if (How == Form::stream) return;
    graph_ = Graph::capture(
        [&](cudaStream_t stream) { enqueue(How == Form::graph ? kOperations : 1, stream); });
  }

  void run(cudaStream_t stream) {
    if (How == Form::stream) enqueue(kOperations, stream);
    if (How == Form::graph) graph_.launch(stream);
    for (int i = 0; How == Form::graph_each && i < kOperations; ++i) graph_.launch(stream);
    wait(stream);
  }

 private:
  void enqueue(int kernels, cudaStream_t stream) const {
    for (int i = 0; i < kernels; ++i) {
      launch(count_slowly<30'000>, {}, stream, tally());
      if (What == Joint::copy) copy_async(on_host_.data(), on_device_.data(), 1, stream);
      if (What == Joint::fill) zero_async(on_device_.data(), 1, stream);
    }
  }

  DeviceBuffer<int> on_device_ = DeviceBuffer<int>::zeroed(1);
  PinnedBuffer<int> on_host_{1};
  Graph graph_;
};

/// Copies of 4 MiB in both directions at once.
class BothWays : public Counted<4> {
 public:
  explicit BothWays(Job) {}

  void run(cudaStream_t stream) {
    for (int i = 0; i < kOperations; ++i) {
      copy_async(device_.data(), host_.data(), kBytes, stream);
      copy_async(host_.data() + kBytes, device_.data() + kBytes, kBytes, other_);
    }
    for (int i = 0; i < kOperations; ++i) launch_one(other_);
    wait(stream);
    wait(other_);
  }

 private:
  static constexpr size_t kBytes = size_t{4} << 20U;

  PinnedBuffer<char> host_{2 * kBytes};
  DeviceBuffer<char> device_{2 * kBytes};
  Stream other_;
};

}  // namespace stratbench::prices
