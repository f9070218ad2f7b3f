// libraries_graph: the calls of `libraries`, with the scalars on the device, captured as a graph of
// a batch of passes. A kernel of one thread works out the scalars after each phase.
//
// The host no longer waits within a pass, but the vectors make as many trips through memory as
// before. A library's call cannot return early, so a pass beyond the end costs its full time.
//
// It pays when you want the libraries' kernels, and a pass is short.
#pragma once

#include <stratbench/core/graph.hpp>
#include <stratbench/solver_loop/library_calls.cuh>

namespace stratbench::solver_loop {

template <int = 0>
__global__ void end_phase(Phased<ConjugateGradient> loop, Scalars* scalars) {
  Scalars copy = *scalars;
  copy.end_phase(loop);
  *scalars = copy;
}

class LibrariesGraph {
 public:
  static constexpr Info info =
      as_rival({"libraries_graph", "A graph of cuSPARSE and cuBLAS calls", needs::nothing,
                gives_up::nothing, reduce_loop::kPassBatchKnob});

  explicit LibrariesGraph(const Phased<ConjugateGradient>& loop, int batch = info.knob.preset)
      : batch_(info.knob.checked(batch)), calls_(loop, CUBLAS_POINTER_MODE_DEVICE) {
    capture();
  }

  Progress<ConjugateGradient> run(cudaStream_t stream) {
    on_host_[0] = calls_.start();
    prologue_.launch(stream);
    do {
      passes_.launch(stream);
      wait(stream);
    } while (!calls_.loop().done(on_host_[0].at));
    return on_host_[0].at;
  }

  void rebind(const Phased<ConjugateGradient>& loop) {
    calls_.rebind(loop);
    capture();
  }

 private:
  void capture() {
    Scalars* const scalars = on_device_.data();
    prologue_ = Graph::capture([&](cudaStream_t stream) {
      calls_.set_stream(stream);
      copy_async(scalars, on_host_.data(), 1, stream);
      calls_.prologue(scalars, stream);
      launch(end_phase<>, {}, stream, calls_.loop(), scalars);
      calls_.set_stream(nullptr);
    });
    passes_ = Graph::capture([&](cudaStream_t stream) {
      calls_.set_stream(stream);
      for (int pass = 0; pass < batch_; ++pass) {
        calls_.first_phase(scalars);
        launch(end_phase<>, {}, stream, calls_.loop(), scalars);
        calls_.second_phase(scalars);
        launch(end_phase<>, {}, stream, calls_.loop(), scalars);
      }
      copy_async(on_host_.data(), scalars, 1, stream);
      // The libraries must not keep a stream that ends with the capture.
      calls_.set_stream(nullptr);
    });
  }

  int batch_;
  LibraryCalls calls_;
  DeviceBuffer<Scalars> on_device_{1};
  PinnedBuffer<Scalars> on_host_{1};
  Graph prologue_;
  Graph passes_;
};

}  // namespace stratbench::solver_loop
