// cublas_graph: the calls of `cublas`, captured once and launched as a graph. Link with
// CUDA::cublas.
//
// The host no longer pays for five launches, nor for cuBLAS to choose its kernels on every call.
//
// It pays over `cublas` when there are few series, so that those costs matter.
#pragma once

#include <stratbench/core/graph.hpp>
#include <stratbench/fusion/cublas.cuh>

namespace stratbench::fusion {

template <class Real, int P>
class CublasGraph : public Cublas<Real, P> {
 public:
  static constexpr Info info =
      as_rival({"cublas_graph", "A graph of the kernels and the cuBLAS calls"});

  explicit CublasGraph(const Job<Real, P>& job) : Cublas<Real, P>(job), graph_(capture()) {}

  void run(cudaStream_t stream) {
    graph_.launch(stream);
    wait(stream);
  }

  void enqueue(cudaStream_t stream) const {
    graph_.launch_or_capture(stream, [&](cudaStream_t) { Cublas<Real, P>::enqueue(stream); });
  }

  void rebind(const Series<Real>& series) {
    Cublas<Real, P>::rebind(series);
    graph_ = capture();
  }

 private:
  Graph capture() const {
    return Graph::capture([&](cudaStream_t stream) { Cublas<Real, P>::enqueue(stream); });
  }

  Graph graph_;
};

}  // namespace stratbench::fusion
