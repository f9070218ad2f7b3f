#include <stratbench/bench/race/launch_hooks.hpp>

#include <stdexcept>

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names.
extern "C" {
// nvcc turns every <<<...>>> into a call of this.
unsigned __real___cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes,
                                            cudaStream_t stream);
cudaError_t __real_cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                                    size_t shared_bytes, cudaStream_t stream);
decltype(cudaMemset) __real_cudaMemset;
decltype(cudaMemsetAsync) __real_cudaMemsetAsync;
decltype(cudaDeviceSynchronize) __real_cudaDeviceSynchronize;
decltype(cudaStreamSynchronize) __real_cudaStreamSynchronize;
}

namespace stratbench::bench {
namespace {

thread_local Detour* detour_of_thread = nullptr;
thread_local double threads_so_far = 0;

cudaStream_t rerouted(cudaStream_t stream) {
  const bool is_default = stream == nullptr || stream == cudaStreamLegacy;
  return detour_of_thread != nullptr && detour_of_thread->target != nullptr && is_default
             ? detour_of_thread->target
             : stream;
}

void count_threads(dim3 grid, dim3 block) {
  threads_so_far += 1.0 * grid.x * grid.y * grid.z * block.x * block.y * block.z;
}

cudaError_t skip_wait() {
  constexpr int kMostWaits = 1000;
  if (++detour_of_thread->skipped_waits > kMostWaits)
    throw std::runtime_error("it waits for the GPU");
  return cudaSuccess;
}

}  // namespace

double threads_launched() { return threads_so_far; }

Detour::Detour(cudaStream_t its_target) : target(its_target) { detour_of_thread = this; }
Detour::~Detour() { detour_of_thread = nullptr; }

extern "C" unsigned __wrap___cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes,
                                                       cudaStream_t stream) {
  count_threads(grid, block);
  return __real___cudaPushCallConfiguration(grid, block, shared_bytes, rerouted(stream));
}

extern "C" cudaError_t __wrap_cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block,
                                               void** arguments, size_t shared_bytes,
                                               cudaStream_t stream) {
  count_threads(grid, block);
  return __real_cudaLaunchKernel(kernel, grid, block, arguments, shared_bytes, rerouted(stream));
}

extern "C" cudaError_t __wrap_cudaMemsetAsync(void* to, int value, size_t bytes,
                                              cudaStream_t stream) {
  return __real_cudaMemsetAsync(to, value, bytes, rerouted(stream));
}

extern "C" cudaError_t __wrap_cudaMemset(void* to, int value, size_t bytes) {
  cudaStream_t target = rerouted(nullptr);
  return target != nullptr ? __real_cudaMemsetAsync(to, value, bytes, target)
                           : __real_cudaMemset(to, value, bytes);
}

extern "C" cudaError_t __wrap_cudaDeviceSynchronize() {
  return detour_of_thread != nullptr ? skip_wait() : __real_cudaDeviceSynchronize();
}

extern "C" cudaError_t __wrap_cudaStreamSynchronize(cudaStream_t stream) {
  return detour_of_thread != nullptr ? skip_wait() : __real_cudaStreamSynchronize(stream);
}
// NOLINTEND(bugprone-reserved-identifier)

}  // namespace stratbench::bench
