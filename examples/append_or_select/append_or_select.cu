// Atomics or copy_if? Each variant keeps the values above a threshold, and counts them on the
// device.
//   stratbench run append_or_select.cu
#include <stratbench/core/thrust_pool.cuh>
#include <stratbench/race.cuh>

#include <thrust/copy.h>
#include <thrust/system/cuda/execution_policy.h>
#include <cub/device/device_select.cuh>

constexpr int kBlock = 256;

struct Above {
  float threshold;
  __device__ bool operator()(float value) const { return value > threshold; }
};

struct Filter {
  const float* values;
  int size;
  Above keeps;
  float* kept;
  int* count;
};

// The compiler merges a warp's atomics into one, so this is already warp-aggregated.
__global__ void append(Filter f) {
  const int i = blockIdx.x * kBlock + threadIdx.x;
  if (i < f.size && f.keeps(f.values[i])) f.kept[atomicAdd(f.count, 1)] = f.values[i];
}

// A block gathers its values in shared memory, and takes room for all of them with one atomic.
template <int Each>
__global__ void append_by_block(Filter f) {
  __shared__ float gathered[kBlock * Each];
  __shared__ int found;
  __shared__ int first;
  if (threadIdx.x == 0) found = 0;
  float own[Each];
  for (int k = 0; k < Each; ++k) {
    const int i = (blockIdx.x * Each + k) * kBlock + threadIdx.x;
    own[k] = i < f.size ? f.values[i] : f.keeps.threshold;
  }
  __syncthreads();
  for (const float value : own) {
    if (f.keeps(value)) gathered[atomicAdd(&found, 1)] = value;
  }
  __syncthreads();
  if (threadIdx.x == 0) first = atomicAdd(f.count, found);
  __syncthreads();
  for (int slot = threadIdx.x; slot < found; slot += kBlock) f.kept[first + slot] = gathered[slot];
}

int main(int argc, char** argv) {
  stratbench::Race race("append_or_select", "An atomic append, thrust::copy_if or CUB?");
  race.axis("n", {1e4, 1e6, 2e7});
  race.axis("share", {0.01, 0.5});
  return race.run(argc, argv, [](stratbench::Setup& at) {
    const int n = at.count("n");
    const Filter f{at.input(stratbench::random_floats(n, 1, 0, 1), "values"),
                   n,
                   {static_cast<float>(1 - at.number("share"))},
                   at.output<float>(n, "kept"),
                   at.output<int>(1, "count")};
    at.any_order(f.kept, f.count);

    at.variant("append", [=](cudaStream_t s) {
      cudaMemsetAsync(f.count, 0, sizeof(int), s);
      append<<<(n + kBlock - 1) / kBlock, kBlock, 0, s>>>(f);
    });

    // Thrust gives its count to the host, so it waits, and cannot be captured.
    auto* const pool = at.keep(std::make_unique<stratbench::ThrustPool>()).get();
    at.variant("copy_if",
               [=](cudaStream_t s) {
                 const int count = thrust::copy_if(thrust::cuda::par(pool).on(s), f.values,
                                                   f.values + n, f.kept, f.keeps) -
                                   f.kept;
                 cudaMemcpyAsync(f.count, &count, sizeof count, cudaMemcpyHostToDevice, s);
               })
        .rival()
        .no_graph();

    size_t bytes = 0;
    cub::DeviceSelect::If(nullptr, bytes, f.values, f.kept, f.count, n, f.keeps);
    char* const scratch = at.scratch<char>(bytes);
    at.variant("cub", [=](cudaStream_t s) mutable {
        cub::DeviceSelect::If(scratch, bytes, f.values, f.kept, f.count, n, f.keeps, s);
      }).rival();

    at.variant("append_by_block", {"each", {4, 16}}, [=](cudaStream_t s, int each) {
      const auto kernel = each == 4 ? append_by_block<4> : append_by_block<16>;
      cudaMemsetAsync(f.count, 0, sizeof(int), s);
      kernel<<<(n + kBlock * each - 1) / (kBlock * each), kBlock, 0, s>>>(f);
    });
  });
}
