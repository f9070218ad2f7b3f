// What the current GPU has: its limits, and whether it meets a strategy's needs.
#pragma once

#include <stratbench/core/error.hpp>
#include <stratbench/core/strategy.hpp>

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <mutex>
#include <string>

namespace stratbench {

inline constexpr int kWarp = 32;
inline constexpr unsigned kAllLanes = 0xffffffffU;

__host__ __device__ constexpr size_t ceil_div(size_t count, size_t group) {
  return (count + group - 1) / group;
}

__device__ inline size_t grid_thread() { return size_t{blockIdx.x} * blockDim.x + threadIdx.x; }
__device__ inline size_t grid_threads() { return size_t{gridDim.x} * blockDim.x; }

/// The block's dynamic shared memory, which is aligned to 16 bytes.
template <class T>
__device__ T* dynamic_shared() {
  extern __shared__ uint4 dynamic_shared_words[];
  return reinterpret_cast<T*>(dynamic_shared_words);
}

inline int current_device() {
  int device = 0;
  STRATBENCH_CHECK(cudaGetDevice(&device));
  return device;
}

inline int device_attribute(cudaDeviceAttr attribute) {
  int value = 0;
  STRATBENCH_CHECK(cudaDeviceGetAttribute(&value, attribute, current_device()));
  return value;
}

inline int multiprocessors() { return device_attribute(cudaDevAttrMultiProcessorCount); }

/// How many blocks of this kernel the whole GPU holds at once.
template <class Kernel>
int resident_blocks(Kernel kernel, int block, size_t shared_bytes = 0) {
  int each = 0;
  STRATBENCH_CHECK(
      cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, kernel, block, shared_bytes));
  if (each == 0) throw Unsupported("a block of this size does not fit a multiprocessor");
  return each * multiprocessors();
}

/// The grid for a grid-stride loop: a thread for each item, but no more blocks than run at once.
template <class Kernel>
int grid_for(Kernel kernel, size_t items, int block, size_t shared_bytes = 0) {
  const size_t most = resident_blocks(kernel, block, shared_bytes);
  return static_cast<int>(std::clamp<size_t>(ceil_div(items, block), 1, most));
}

namespace detail {
inline std::mutex kernel_limits_mutex;
}  // namespace detail

/// The most dynamic shared memory that a block of this kernel can have.
template <class Kernel>
size_t shared_memory_room(Kernel kernel) {
  cudaFuncAttributes attributes{};
  STRATBENCH_CHECK(cudaFuncGetAttributes(&attributes, kernel));
  return device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin) - attributes.sharedSizeBytes;
}

/// Lets a kernel use `bytes` of dynamic shared memory, which past 48 KiB it must ask for.
template <class Kernel>
void reserve_shared_memory(Kernel kernel, size_t bytes) {
  const std::scoped_lock lock(detail::kernel_limits_mutex);
  cudaFuncAttributes attributes{};
  STRATBENCH_CHECK(cudaFuncGetAttributes(&attributes, kernel));
  if (const size_t room = shared_memory_room(kernel); bytes > room) {
    throw TooLarge("needs " + std::to_string(bytes) + " bytes of shared memory; a block has " +
                       std::to_string(room),
                   bytes, room);
  }
  // The limit belongs to the kernel, so lowering it would break another user of the same kernel.
  if (bytes <= static_cast<size_t>(attributes.maxDynamicSharedSizeBytes)) return;
  STRATBENCH_CHECK(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                        static_cast<int>(bytes)));
}

namespace detail {
template <int = 0>
__global__ void architecture_witness() {}
}  // namespace detail

/// The architecture that the running code was compiled for, such as 90. It may be older than the
/// GPU.
inline int compiled_architecture() {
  cudaFuncAttributes attributes{};
  STRATBENCH_CHECK(cudaFuncGetAttributes(&attributes, detail::architecture_witness<>));
  return attributes.ptxVersion;
}

/// Why the current GPU cannot meet these needs; empty if it can.
inline std::string unmet_need(unsigned wanted) {
  const int least = least_architecture(wanted);
  if (const int compiled = compiled_architecture(); compiled < least) {
    return "needs sm_" + std::to_string(least) + "; this GPU runs code for sm_" +
           std::to_string(compiled);
  }
  int driver = 0;
  STRATBENCH_CHECK(cudaDriverGetVersion(&driver));
  const int version = std::min(driver, CUDART_VERSION);
  if ((wanted & needs::conditional_graphs) && version < 12040) return "needs CUDA 12.4";
  if ((wanted & needs::batched_copies) && version < 12080) return "needs CUDA 12.8";

  const auto lacks = [&](unsigned need, cudaDeviceAttr attribute) {
    return (wanted & need) && !device_attribute(attribute);
  };
  if (lacks(needs::cooperative_launch, cudaDevAttrCooperativeLaunch)) {
    return "needs cooperative launch";
  }
  if (lacks(needs::clusters, cudaDevAttrClusterLaunch)) return "needs thread block clusters";
  if (lacks(needs::managed_memory, cudaDevAttrConcurrentManagedAccess)) {
    return "needs concurrent access to managed memory";
  }
  if (lacks(needs::host_registration, cudaDevAttrHostRegisterSupported)) {
    return "needs cudaHostRegister";
  }
  if (lacks(needs::memory_pools, cudaDevAttrMemoryPoolsSupported)) return "needs memory pools";
  return {};
}

/// A base class that refuses construction on a GPU that lacks something, before members allocate.
template <unsigned Needs>
struct Requires {
  Requires() {
    if (const std::string reason = unmet_need(Needs); !reason.empty()) throw Unsupported(reason);
  }
};

}  // namespace stratbench
