// Two kernels or one? Put your own in their place, and then: stratbench run kernels.cu
#include <stratbench/race.cuh>

__device__ size_t thread_index() { return blockIdx.x * size_t{blockDim.x} + threadIdx.x; }
__global__ void square(float* y, const float* x, size_t n) {
  if (const size_t i = thread_index(); i < n) y[i] = x[i] * x[i];
}
__global__ void add_one(float* y, size_t n) {
  if (const size_t i = thread_index(); i < n) y[i] += 1;
}
__global__ void both(float* y, const float* x, size_t n) {
  if (const size_t i = thread_index(); i < n) y[i] = x[i] * x[i] + 1;
}

int main(int argc, char** argv) {
  stratbench::Race race("my_problem");
  race.axis("n", {1e3, 1e5, 1e7});
  return race.run(argc, argv, [](stratbench::Setup& at) {
    const size_t n = at.count("n");
    const unsigned blocks = (n + 255) / 256;
    const float* x = at.input(stratbench::random_floats(n));
    float* y = at.output<float>(n, "y");  // It must come out as the first variant leaves it.
    // Launch on the given stream, and capture by value. Code as it is takes no stream: [=] { ... }
    at.variant("two_kernels", [=](cudaStream_t stream) {
      square<<<blocks, 256, 0, stream>>>(y, x, n);
      add_one<<<blocks, 256, 0, stream>>>(y, n);
    });
    at.variant("fused", [=](cudaStream_t stream) { both<<<blocks, 256, 0, stream>>>(y, x, n); });
  });
}
