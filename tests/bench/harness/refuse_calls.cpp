// Makes CUDA refuse what MPS, a virtual machine or an old driver may refuse. The linker sends a
// real study's calls here.
#include <cuda_runtime_api.h>

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the linker's names.
extern "C" {

decltype(cudaLaunchKernelExC) __real_cudaLaunchKernelExC;

cudaError_t __wrap_cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* kernel,
                                       void** arguments) {
  for (unsigned index = 0; index < config->numAttrs; ++index) {
    const cudaLaunchAttributeID id = config->attrs[index].id;
    if (id == cudaLaunchAttributeCooperative) return cudaErrorCooperativeLaunchTooLarge;
    if (id == cudaLaunchAttributeClusterDimension) return cudaErrorInvalidClusterSize;
  }
  return __real_cudaLaunchKernelExC(config, kernel, arguments);
}

// These never look at their arguments, whose types differ between toolkits.
cudaError_t __wrap_cudaGraphConditionalHandleCreate() { return cudaErrorNotSupported; }
cudaError_t __wrap_cudaMemPrefetchAsync() { return cudaErrorNotSupported; }
cudaError_t __wrap_cudaHostRegister() { return cudaErrorOperatingSystem; }
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
