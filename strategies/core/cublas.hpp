// An owner of a cuBLAS handle that can be captured in a graph. Link with CUDA::cublas.
#pragma once

#include <stratbench/core/buffer.hpp>
#include <stratbench/core/stream.hpp>

#include <cublas_v2.h>

namespace stratbench {

inline void throw_on_cublas_error(cublasStatus_t status) {
  if (status == CUBLAS_STATUS_SUCCESS) return;
  if (status == CUBLAS_STATUS_ALLOC_FAILED) throw CudaError(cudaErrorMemoryAllocation, "cuBLAS");
  throw std::runtime_error(std::string("cuBLAS: ") + cublasGetStatusString(status));
}

class CublasHandle {
 public:
  CublasHandle() {
    cublasHandle_t handle = nullptr;
    throw_on_cublas_error(cublasCreate(&handle));
    handle_.reset(handle);
  }

  operator cublasHandle_t() const { return handle_.get(); }

  void set_stream(cudaStream_t stream) const {
    throw_on_cublas_error(cublasSetStream(*this, stream));
    // Without a workspace, cuBLAS would put an allocation into a graph that captures it.
    throw_on_cublas_error(cublasSetWorkspace(*this, workspace_.data(), workspace_.size()));
  }

 private:
  DeviceBuffer<char> workspace_{size_t{32} << 20U};  ///< The size that NVIDIA advises for sm_90.
  Owned<cublasHandle_t, cublasDestroy> handle_;
};

}  // namespace stratbench
