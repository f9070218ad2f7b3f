// cublas: kernel_per_stage, with the two matrix products of stage 2 done by cuBLAS. Link with
// CUDA::cublas.
//
// The products run near the peak of the tensor cores, but they need their operands in memory. With
// few columns, that traffic is the whole time. The residuals could be a third product, but the
// fitted values would then go through memory too, so they stay in a kernel of their own.
//
// It pays over hand-written stages when the matrices are wide.
#pragma once

#include <stratbench/core/cublas.hpp>
#include <stratbench/fusion/stages.cuh>

#include <type_traits>

namespace stratbench::fusion {

using stratbench::throw_on_cublas_error;

template <class Real, int P>
class Cublas : public Stages<Real, P> {
 public:
  static constexpr Info info =
      as_rival({"cublas", "Separate kernels, with the products by cuBLAS"});

  // The default math mode keeps TF32 off, so float has all its digits.
  explicit Cublas(const Job<Real, P>& job)
      : Stages<Real, P>(job, LaunchKind::plain),
        products_(DeviceBuffer<Real>::copy_of(job.products())) {}

  void run(cudaStream_t stream) {
    enqueue(stream);
    wait(stream);
  }

  void enqueue(cudaStream_t stream) const {
    const Between<Real> between = this->between();
    const Real* const design = this->design_.data();
    handle_.set_stream(stream);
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
      throw_on_cublas_error(gemm(handle_, CUBLAS_OP_N, CUBLAS_OP_T, rows, columns, kSamples, &one,
                                 tall, rows, small, columns, &zero, product, rows));
    };
    if constexpr (std::is_same_v<Real, double>) {
      call(cublasDgemm);
    } else {
      call(cublasSgemm);
    }
  }

  DeviceBuffer<Real> products_;
  CublasHandle handle_;
};

}  // namespace stratbench::fusion
