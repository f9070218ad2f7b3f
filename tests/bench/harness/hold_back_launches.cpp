// Makes the driver hold launches back until it is queried, as it may under WSL2. That is done only
// to the first launch of each thread but the main one, which is the neighbour's.
#include <cuda_runtime_api.h>

#include <atomic>
#include <chrono>
#include <thread>
#include <utility>

namespace {

const std::thread::id kMainThread = std::this_thread::get_id();
std::atomic<bool> is_held = false;

void wait_for_a_query(void* /*data*/) {
  const auto end = std::chrono::steady_clock::now() + std::chrono::seconds(2);
  while (is_held && std::chrono::steady_clock::now() < end) std::this_thread::yield();
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the linker's names.
extern "C" {

decltype(cudaLaunchKernelExC) __real_cudaLaunchKernelExC;
decltype(cudaStreamQuery) __real_cudaStreamQuery;

cudaError_t __wrap_cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* kernel,
                                       void** arguments) {
  thread_local bool has_launched = std::this_thread::get_id() == kMainThread;
  if (!std::exchange(has_launched, true)) {
    is_held = true;
    cudaLaunchHostFunc(config->stream, wait_for_a_query, nullptr);
  }
  return __real_cudaLaunchKernelExC(config, kernel, arguments);
}

cudaError_t __wrap_cudaStreamQuery(cudaStream_t stream) {
  is_held = false;
  return __real_cudaStreamQuery(stream);
}
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
