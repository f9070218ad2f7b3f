// libraries, the baseline: cuSPARSE and cuBLAS, with the scalars on the host. This is how NVIDIA's
// sample of conjugate gradient is written. It solves only that problem.
//
// Every vector operation is a call and a trip through memory, and each of the three dot products
// in a pass waits for the GPU.
//
// It pays when you want hardly a kernel of your own, and a pass takes a millisecond or more.
#pragma once

#include <stratbench/solver_loop/library_calls.cuh>

namespace stratbench::solver_loop {

class Libraries {
 public:
  static constexpr Info info =
      as_rival({"libraries", "cuSPARSE and cuBLAS, with the scalars on the host"});

  explicit Libraries(const Phased<ConjugateGradient>& loop)
      : calls_(loop, CUBLAS_POINTER_MODE_HOST) {}

  Progress<ConjugateGradient> run(cudaStream_t stream) {
    calls_.set_stream(stream);
    Scalars scalars = calls_.start();
    calls_.prologue(&scalars, stream);
    scalars.end_phase(calls_.loop());
    while (!calls_.loop().done(scalars.at)) {
      calls_.first_phase(&scalars);
      scalars.end_phase(calls_.loop());
      calls_.second_phase(&scalars);
      scalars.end_phase(calls_.loop());
    }
    return scalars.at;
  }

  void rebind(const Phased<ConjugateGradient>& loop) { calls_.rebind(loop); }

 private:
  LibraryCalls calls_;
};

}  // namespace stratbench::solver_loop
