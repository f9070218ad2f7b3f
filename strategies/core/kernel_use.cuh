// What a kernel takes of a multiprocessor, as the runtime reports it.
#pragma once

#include <stratbench/core/device.cuh>

namespace stratbench {

struct KernelUse {
  int registers;
  size_t local_bytes;  ///< For each thread. Spilled registers end up here.
  double occupancy;    ///< The share of a multiprocessor's threads that can be resident.
};

template <class Kernel>
KernelUse kernel_use(Kernel kernel, int block, size_t shared_bytes = 0) {
  cudaFuncAttributes attributes{};
  STRATBENCH_CHECK(cudaFuncGetAttributes(&attributes, kernel));
  const double threads = block * resident_blocks(kernel, block, shared_bytes) / multiprocessors();
  return {attributes.numRegs, attributes.localSizeBytes,
          threads / device_attribute(cudaDevAttrMaxThreadsPerMultiProcessor)};
}

}  // namespace stratbench
