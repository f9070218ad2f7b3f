// Three small kernels, one fused kernel, or a library? All compute y = clip(a y + b x).
//   stratbench run fused_or_not.cu -lcublas
#include <stratbench/race.cuh>

#include <cublas_v2.h>
#include <thrust/system/cuda/execution_policy.h>
#include <thrust/transform.h>

constexpr float kA = 0.5F;
constexpr float kB = 2.0F;

__device__ size_t thread_index() { return blockIdx.x * size_t{blockDim.x} + threadIdx.x; }
__device__ float clipped(float value) { return fminf(fmaxf(value, -1.0F), 1.0F); }

__global__ void scale(float* y, size_t n) {
  if (const size_t i = thread_index(); i < n) y[i] *= kA;
}
__global__ void axpy(float* y, const float* x, size_t n) {
  if (const size_t i = thread_index(); i < n) y[i] += kB * x[i];
}
__global__ void clip(float* y, size_t n) {
  if (const size_t i = thread_index(); i < n) y[i] = clipped(y[i]);
}
__global__ void fused(float* y, const float* x, size_t n) {
  if (const size_t i = thread_index(); i < n) y[i] = clipped(kA * y[i] + kB * x[i]);
}

struct Update {
  __device__ float operator()(float y, float x) const { return clipped(kA * y + kB * x); }
};
void with_thrust(float* y, const float* x, size_t n, cudaStream_t stream) {
  thrust::transform(thrust::cuda::par_nosync.on(stream), y, y + n, x, y, Update{});
}

void with_cublas(float* y, const float* x, int n, cudaStream_t stream) {
  static cublasHandle_t blas = nullptr;
  if (blas == nullptr) cublasCreate(&blas);
  cublasSetStream(blas, stream);
  cublasSscal(blas, n, &kA, y, 1);
  cublasSaxpy(blas, n, &kB, x, 1, y, 1);
  clip<<<(n + 255) / 256, 256, 0, stream>>>(y, n);
}

int main(int argc, char** argv) {
  stratbench::Race race("fused_or_not", "Three kernels, one fused kernel, or a library?");
  race.axis("n", {1e3, 1e5, 2e7});
  return race.run(argc, argv, [](stratbench::Setup& at) {
    const size_t n = at.count("n");
    const unsigned blocks = (n + 255) / 256;
    const float* x = at.input(stratbench::random_floats(n, 1));
    float* y = at.output(stratbench::random_floats(n, 2), "y");
    at.bytes(3.0 * n * sizeof(float));
    at.variant("three", [=](cudaStream_t s) {
      scale<<<blocks, 256, 0, s>>>(y, n);
      axpy<<<blocks, 256, 0, s>>>(y, x, n);
      clip<<<blocks, 256, 0, s>>>(y, n);
    });
    at.variant("cublas", [=](cudaStream_t s) { with_cublas(y, x, n, s); }).rival();
    at.variant("thrust", [=](cudaStream_t s) { with_thrust(y, x, n, s); }).rival();
    at.variant("fused", [=](cudaStream_t s) { fused<<<blocks, 256, 0, s>>>(y, x, n); });
  });
}
