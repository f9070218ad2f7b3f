// cublas: kernel_per_stage, with the three matrix products done by cuBLAS. Link with CUDA::cublas.
//
// The products run near the peak of the tensor cores, but they need their operands in memory, and
// the fitted values now go through memory too. With few columns, that traffic is the whole time.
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

template <class Real>
__global__ void add_misses(Series<Real> series, const Real* w, const Real* fitted) {
  const size_t mine = grid_thread();
  if (mine >= series.count) return;
  Real chi2 = 0;
#pragma unroll 8
  for (int m = 0; m < kSamples; ++m) {
    const size_t i = m * series.count + mine;
    const Real miss = series.y[i] - fitted[i];
    chi2 += w[i] * miss * miss;
  }
  series.chi2[mine] = chi2;
}

template <class Real, int P>
class Cublas : public Stages<Real, P> {
 public:
  static constexpr Info info{"cublas", "The stages, with the products by cuBLAS"};

  // The default math mode keeps TF32 off, so float has all its digits.
  explicit Cublas(const Job<Real, P>& job)
      : Stages<Real, P>(job, LaunchKind::plain),
        products_(DeviceBuffer<Real>::copy_of(job.products())) {
    cublasHandle_t handle = nullptr;
    throw_on_cublas_error(cublasCreate(&handle));
    handle_.reset(handle);
  }

  void run(cudaStream_t stream) {
    const Between<Real> between = this->between();
    const Real* const design = this->design_.data();
    throw_on_cublas_error(cublasSetStream(handle_.get(), stream));
    this->enqueue_weights(stream);
    multiply(between.w, kSamples, CUBLAS_OP_T, products_.data(), packed(P), between.g);
    multiply(between.z, kSamples, CUBLAS_OP_T, design, P, between.b);
    this->enqueue_solves(stream);
    Real* const fitted = between.z;
    multiply(this->series_.beta, P, CUBLAS_OP_N, design, kSamples, fitted);
    launch(add_misses<Real>, this->shape(), stream, this->series_, between.w, fitted);
    wait(stream);
  }

 private:
  /// cuBLAS is column-major, so an array over series is a matrix with a row for each.
  void multiply(const Real* tall, int inner, cublasOperation_t turn, const Real* small, int columns,
                Real* product) const {
    const auto rows = static_cast<int>(this->series_.count);
    const Real one = 1;
    const Real zero = 0;
    const auto call = [&](auto gemm) {
      throw_on_cublas_error(gemm(handle_.get(), CUBLAS_OP_N, turn, rows, columns, inner, &one, tall,
                                 rows, small, turn == CUBLAS_OP_T ? columns : inner, &zero, product,
                                 rows));
    };
    if constexpr (std::is_same_v<Real, double>) {
      call(cublasDgemm);
    } else {
      call(cublasSgemm);
    }
  }

  DeviceBuffer<Real> products_;
  Owned<cublasHandle_t, cublasDestroy> handle_;
};

}  // namespace stratbench::fusion
