// Checked kernel launches, including the kinds that <<<...>>> cannot express.
#pragma once

#include <stratbench/core/error.hpp>

#include <cuda_runtime.h>

#include <cstddef>

namespace stratbench {

enum class LaunchKind {
  plain,
  cooperative,  ///< All blocks are resident at once, so they may wait for each other.
  one_cluster,  ///< The whole grid is one thread block cluster.
  dependent,    ///< May start early; the kernel calls wait_for_previous_kernel().
};

struct Shape {
  int grid = 1;
  int block = 1;
  size_t shared_bytes = 0;
  LaunchKind kind = LaunchKind::plain;
};

namespace detail {
inline cudaLaunchConfig_t configure(const Shape& shape, cudaStream_t stream,
                                    cudaLaunchAttribute& attribute) {
  if (shape.kind == LaunchKind::cooperative) {
    attribute.id = cudaLaunchAttributeCooperative;
    attribute.val.cooperative = 1;
  } else if (shape.kind == LaunchKind::one_cluster) {
    attribute.id = cudaLaunchAttributeClusterDimension;
    attribute.val.clusterDim = {static_cast<unsigned>(shape.grid), 1, 1};
  } else if (shape.kind == LaunchKind::dependent) {
    attribute.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    attribute.val.programmaticStreamSerializationAllowed = 1;
  }
  const unsigned attributes = shape.kind == LaunchKind::plain ? 0 : 1;
  return {dim3(shape.grid), dim3(shape.block), shape.shared_bytes, stream, &attribute, attributes};
}
}  // namespace detail

template <class... Parameters, class... Arguments>
void launch(void (*kernel)(Parameters...), const Shape& shape, cudaStream_t stream,
            const Arguments&... arguments) {
  cudaLaunchAttribute attribute{};
  const cudaLaunchConfig_t config = detail::configure(shape, stream, attribute);
  throw_on_error(cudaLaunchKernelEx(&config, kernel, arguments...), "kernel launch");
}

/// The most blocks of this kernel that can form a cluster here, beyond the portable 8 if allowed.
template <class Kernel>
int largest_cluster(Kernel kernel, int block, size_t shared_bytes = 0) {
  STRATBENCH_CHECK(cudaFuncSetAttribute(kernel, cudaFuncAttributeNonPortableClusterSizeAllowed, 1));
  cudaLaunchAttribute unused{};
  const cudaLaunchConfig_t config = detail::configure({16, block, shared_bytes}, nullptr, unused);
  int blocks = 0;
  STRATBENCH_CHECK(cudaOccupancyMaxPotentialClusterSize(&blocks, kernel, &config));
  return blocks;
}

/// In a dependent launch, waits until the previous kernel's writes are visible. Otherwise a no-op.
__device__ inline void wait_for_previous_kernel() {
#if __CUDA_ARCH__ >= 900
  cudaGridDependencySynchronize();
#endif
}

/// Lets a dependent launch that follows this kernel begin its own start-up.
__device__ inline void let_next_kernel_start() {
#if __CUDA_ARCH__ >= 900
  cudaTriggerProgrammaticLaunchCompletion();
#endif
}

}  // namespace stratbench
