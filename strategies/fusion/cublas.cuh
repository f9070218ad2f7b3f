// cublas: kernel_per_stage, with the two matrix products of stage 2 done by cuBLAS. Link with
// CUDA::cublas.
//
// The products run near the peak of the tensor cores, but they need their operands in memory. With
// few columns, that traffic is the whole time. The residuals could be a third product, but the
// fitted values would then go through memory too, so they stay in a kernel of their own.
//
// Pays over hand-written stages when the matrices are wide.
#pragma once

#include <stratbench/fusion/stages.cuh>

#include <cublas_v2.h>

#include <type_traits>

namespace stratbench::fusion {

inline void throw_on_cublas_error(cublasStatus_t status) {
  if (status == CUBLAS_STATUS_SUCCESS) return;
  if (status == CUBLAS_STATUS_ALLOC_FAILED) throw CudaError(cudaErrorMemoryAllocation, "cuBLAS");
  throw std::runtime_error(std::string("cuBLAS: ") + cublasGetStatusString(status));
}

template <class Real, int P>
class Cublas : public Stages<Real, P> {
 public:
  static constexpr Info info = as_rival({"cublas", "The stages, with the products by cuBLAS"});

  // The default math mode keeps TF32 off, so float has all its digits.
  explicit Cublas(const Job<Real, P>& job)
      : Stages<Real, P>(job, LaunchKind::plain),
        products_(DeviceBuffer<Real>::copy_of(job.products())) {
    cublasHandle_t handle = nullptr;
    throw_on_cublas_error(cublasCreate(&handle));
    handle_.reset(handle);
  }

  void run(cudaStream_t stream) {
    enqueue(stream);
    wait(stream);
  }

  void enqueue(cudaStream_t stream) const {
    const Between<Real> between = this->between();
    const Real* const design = this->design_.data();
    throw_on_cublas_error(cublasSetStream(handle_.get(), stream));
    // Without a workspace, cuBLAS would put an allocation into a graph that captures it.
    throw_on_cublas_error(cublasSetWorkspace(handle_.get(), workspace_.data(), workspace_.size()));
    this->enqueue_weights(stream);
    multiply(between.w, products_.data(), packed(P), between.g);
    multiply(between.z, design, P, between.b);
    this->enqueue_solves(stream);
    launch(add_residuals<Real, P>, this->shape(), stream, design, this->series_, between);
  }

 private:
  /// cuBLAS is column-major, so an array over series is a matrix with a row for each.
  void multiply(const Real* tall, const Real* small, int columns, Real* product) const {
    const auto rows = static_cast<int>(this->series_.count);
    const Real one = 1;
    const Real zero = 0;
    const auto call = [&](auto gemm) {
      throw_on_cublas_error(gemm(handle_.get(), CUBLAS_OP_N, CUBLAS_OP_T, rows, columns, kSamples,
                                 &one, tall, rows, small, columns, &zero, product, rows));
    };
    if constexpr (std::is_same_v<Real, double>) {
      call(cublasDgemm);
    } else {
      call(cublasSgemm);
    }
  }

  DeviceBuffer<Real> products_;
  DeviceBuffer<char> workspace_{size_t{32} << 20U};  ///< The size that NVIDIA advises for sm_90.
  Owned<cublasHandle_t, cublasDestroy> handle_;
};

}  // namespace stratbench::fusion
