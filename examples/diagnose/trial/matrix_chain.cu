// A loop that looks wasteful but is not: cuBLAS products so long that a wait after each is cheap.
#include "../forms.cuh"

#include <stratbench/core/cublas.hpp>

#include <utility>

constexpr int kSide = 1536;
constexpr int kProducts = 1000;

template <bool Waits>
Outcome multiply() {
  const std::vector<float> even(kSide * kSide, 1.0F / kSide);
  const auto step = DeviceBuffer<float>::copy_of(even);
  auto state = DeviceBuffer<float>::copy_of(even);
  DeviceBuffer<float> next(even.size());
  const stratbench::CublasHandle cublas;
  const float one = 1;
  const float zero = 0;
  const auto product = [&] {
    cublasSgemm(cublas, CUBLAS_OP_N, CUBLAS_OP_N, kSide, kSide, kSide, &one, step.data(), kSide,
                state.data(), kSide, &zero, next.data(), kSide);
    std::swap(state, next);
    if (Waits) STRATBENCH_CHECK(cudaDeviceSynchronize());
  };
  product();
  const Stopwatch watch;
  for (int i = 0; i < kProducts; ++i) product();
  const double microseconds = watch.microseconds();
  return {state.to_vector()[0], kProducts, microseconds};
}

int main(int argc, char** argv) {
  return run_form(argc, argv, {{"slow", multiply<true>}, {"queue", multiply<false>}});
}
