// Kernel launches, in one dimension.
#pragma once

#include <cuda_runtime_api.h>
#include <device_functions.h>

#include <tuple>

enum cudaLaunchAttributeID {
  cudaLaunchAttributeCooperative,
  cudaLaunchAttributeClusterDimension,
  cudaLaunchAttributeProgrammaticStreamSerialization
};

struct cudaLaunchAttribute {
  cudaLaunchAttributeID id;
  struct {
    int cooperative;
    uint3 clusterDim;
    int programmaticStreamSerializationAllowed;
  } val;
};

struct cudaLaunchConfig_t {
  dim3 gridDim;
  dim3 blockDim;
  size_t dynamicSmemBytes;
  cudaStream_t stream;
  cudaLaunchAttribute* attrs;
  unsigned numAttrs;
};

template <class... Parameters, class... Arguments>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t* config, void (*kernel)(Parameters...),
                               const Arguments&... arguments) {
  using namespace emulator;
  const unsigned blocks = config->gridDim.x;
  const unsigned threads = config->blockDim.x;
  if (blocks == 0 || threads == 0) return cudaErrorInvalidConfiguration;
  const unsigned resident =
      kMultiprocessors * resident_blocks_per_multiprocessor(threads, config->dynamicSmemBytes);
  const bool all_at_once = config->numAttrs > 0 &&
                           config->attrs->id != cudaLaunchAttributeProgrammaticStreamSerialization;
  if (resident < (all_at_once ? blocks : 1)) return cudaErrorInvalidConfiguration;

  const std::tuple<Parameters...> parameters(arguments...);
  const Launch launch{blocks, threads, config->dynamicSmemBytes,
                      [=] { std::apply(kernel, parameters); }};
  enqueue(config->stream, [=] { run_grid(launch); });
  return cudaSuccess;
}

enum cudaFuncAttribute {
  cudaFuncAttributeMaxDynamicSharedMemorySize,
  cudaFuncAttributeNonPortableClusterSizeAllowed
};

struct cudaFuncAttributes {
  size_t sharedSizeBytes;
  int maxDynamicSharedSizeBytes;
  int ptxVersion;
  size_t localSizeBytes;
};

template <class... Parameters>
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, void (*)(Parameters...)) {
  return emulator::answer(attributes, cudaFuncAttributes{0, 48 << 10, __CUDA_ARCH__ / 10, 0});
}

template <class Kernel>
cudaError_t cudaFuncSetAttribute(Kernel, cudaFuncAttribute, int) {
  return cudaSuccess;
}

template <class Kernel>
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, Kernel, int threads,
                                                          size_t shared_bytes) {
  return emulator::answer(blocks,
                          emulator::resident_blocks_per_multiprocessor(threads, shared_bytes));
}

template <class Kernel>
cudaError_t cudaOccupancyMaxPotentialClusterSize(int* blocks, Kernel, const cudaLaunchConfig_t*) {
  return emulator::answer(blocks, emulator::kLargestCluster);
}
