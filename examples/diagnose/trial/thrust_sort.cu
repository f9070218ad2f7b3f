// Thrust in a loop, which allocates and frees its scratch in every call: sorting particles by cell.
#include "../forms.cuh"

#include <stratbench/core/thrust_pool.cuh>

#include <thrust/execution_policy.h>
#include <thrust/sort.h>

constexpr int kParticles = 1 << 19;
constexpr int kSteps = 1000;

__global__ void drift(unsigned* cells) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  cells[i] = (cells[i] + i) * 2654435761U;
}

template <class Policy>
Outcome sort_each_step(Policy policy) {
  const auto cells = DeviceBuffer<unsigned>::zeroed(kParticles);
  const auto step = [&] {
    drift<<<kParticles / 256, 256>>>(cells.data());
    thrust::sort(policy, cells.data(), cells.data() + kParticles);
  };
  step();
  const Stopwatch watch;
  for (int i = 0; i < kSteps; ++i) step();
  const double microseconds = watch.microseconds();
  return {1.0 * cells.to_vector()[kParticles / 2], kSteps, microseconds};
}

Outcome slow() { return sort_each_step(thrust::device); }

Outcome hoist_allocation() {
  stratbench::ThrustPool pool;
  return sort_each_step(thrust::cuda::par(&pool));
}

int main(int argc, char** argv) {
  return run_form(argc, argv, {{"slow", slow}, {"hoist_allocation", hoist_allocation}});
}
