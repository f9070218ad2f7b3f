// Conjugate gradient as calls of cuSPARSE and cuBLAS. Link with CUDA::cusparse and CUDA::cublas.
#pragma once

#include <stratbench/core/cublas.hpp>
#include <stratbench/core/launch.cuh>
#include <stratbench/solver_loop/conjugate_gradient.cuh>
#include <stratbench/solver_loop/phased.cuh>

#include <cusparse.h>

namespace stratbench::solver_loop {

inline void throw_on_cusparse_error(cusparseStatus_t status) {
  if (status == CUSPARSE_STATUS_SUCCESS) return;
  if (status == CUSPARSE_STATUS_ALLOC_FAILED)
    throw CudaError(cudaErrorMemoryAllocation, "cuSPARSE");
  throw std::runtime_error(std::string("cuSPARSE: ") + cusparseGetErrorString(status));
}

/// Queues product = A direction. The matrix is analysed once, so its pattern must not change.
class SparseProduct {
  static constexpr double kOne = 1;
  static constexpr double kZero = 0;

 public:
  explicit SparseProduct(const ConjugateGradient& problem) {
    const CsrMatrix& a = problem.matrix;
    cusparseHandle_t handle = nullptr;
    throw_on_cusparse_error(cusparseCreate(&handle));
    handle_.reset(handle);
    cusparseConstSpMatDescr_t matrix = nullptr;
    throw_on_cusparse_error(cusparseCreateConstCsr(
        &matrix, a.rows, a.rows, a.entries, a.row_starts, a.columns, a.values, CUSPARSE_INDEX_32I,
        CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F));
    matrix_.reset(matrix);
    from_ = vector(problem.direction, a.rows);
    to_ = vector(problem.product, a.rows);

    size_t bytes = 0;
    call(cusparseSpMV_bufferSize, &bytes);
    buffer_ = DeviceBuffer<char>(bytes);
    call(cusparseSpMV_preprocess, buffer_.data());
    wait(nullptr);
  }

  void set_stream(cudaStream_t stream) const {
    throw_on_cusparse_error(cusparseSetStream(handle_.get(), stream));
  }

  void enqueue() const { call(cusparseSpMV, buffer_.data()); }

 private:
  using Vector = Owned<cusparseDnVecDescr_t, cusparseDestroyDnVec>;

  static Vector vector(double* values, int size) {
    cusparseDnVecDescr_t vector = nullptr;
    throw_on_cusparse_error(cusparseCreateDnVec(&vector, size, values, CUDA_R_64F));
    return Vector(vector);
  }

  template <class Function, class Last>
  void call(Function function, Last last) const {
    throw_on_cusparse_error(function(handle_.get(), CUSPARSE_OPERATION_NON_TRANSPOSE, &kOne,
                                     matrix_.get(), from_.get(), &kZero, to_.get(), CUDA_R_64F,
                                     CUSPARSE_SPMV_ALG_DEFAULT, last));
  }

  Owned<cusparseHandle_t, cusparseDestroy> handle_;
  Owned<cusparseConstSpMatDescr_t, cusparseDestroySpMat> matrix_;
  Vector from_;
  Vector to_;
  DeviceBuffer<char> buffer_;
};

/// The numbers that the calls read and write, in host or in device memory.
struct Scalars {
  Progress<ConjugateGradient> at;
  ConjugateGradient::Sum sum;
  double minus_alpha;
  double one;

  /// A pass after the end takes a step of zero, and leaves the rest as it is.
  __host__ __device__ void end_phase(const Phased<ConjugateGradient>& loop) {
    if (loop.done(at)) {
      at.state.alpha = at.state.beta = 0;
    } else {
      at = loop.update(at, sum);
    }
    minus_alpha = -at.state.alpha;
  }
};

template <int = 0>
__global__ void begin_solve(ConjugateGradient problem, double* r, double* inverse_diagonal) {
  const size_t i = grid_thread();
  if (i >= static_cast<size_t>(problem.matrix.rows)) return;
  problem.solution[i] = problem.direction[i] = 0;
  r[i] = problem.b[i];
  inverse_diagonal[i] = 1 / problem.diagonal[i];
}

/// cuBLAS can do this with `dgmm`, but that is slower on a single column.
template <int = 0>
__global__ void multiply(const double* __restrict__ a, const double* __restrict__ b,
                         double* __restrict__ product, size_t count) {
  if (const size_t i = grid_thread(); i < count) product[i] = a[i] * b[i];
}

class LibraryCalls {
 public:
  LibraryCalls(const Phased<ConjugateGradient>& loop, cublasPointerMode_t mode)
      : loop_(loop), product_(loop.problem), r_(loop.size()), inverse_diagonal_(loop.size()) {
    throw_on_cublas_error(cublasSetPointerMode(blas_, mode));
  }

  [[nodiscard]] const Phased<ConjugateGradient>& loop() const { return loop_; }
  [[nodiscard]] Scalars start() const { return {loop_.start(), {}, 0, 1}; }

  void set_stream(cudaStream_t stream) const {
    blas_.set_stream(stream);
    product_.set_stream(stream);
  }

  void prologue(Scalars* scalars, cudaStream_t stream) const {
    launch(begin_solve<>, {static_cast<int>(ceil_div(loop_.size(), 256)), 256}, stream,
           loop_.problem, r_.data(), inverse_diagonal_.data());
    precondition(scalars);
  }

  /// p = z + beta p and q = A p. One `geam` could do the first, but is slower on long vectors.
  void first_phase(Scalars* scalars) const {
    const ConjugateGradient& cg = loop_.problem;
    const int n = cg.matrix.rows;
    throw_on_cublas_error(cublasDscal(blas_, n, &scalars->at.state.beta, cg.direction, 1));
    throw_on_cublas_error(cublasDaxpy(blas_, n, &scalars->one, cg.z, 1, cg.direction, 1));
    product_.enqueue();
    throw_on_cublas_error(cublasDdot(blas_, n, cg.direction, 1, cg.product, 1, &scalars->sum.dot));
  }

  /// x += alpha p and r -= alpha q.
  void second_phase(Scalars* scalars) const {
    const ConjugateGradient& cg = loop_.problem;
    const int n = cg.matrix.rows;
    throw_on_cublas_error(
        cublasDaxpy(blas_, n, &scalars->at.state.alpha, cg.direction, 1, cg.solution, 1));
    throw_on_cublas_error(
        cublasDaxpy(blas_, n, &scalars->minus_alpha, cg.product, 1, r_.data(), 1));
    precondition(scalars);
  }

  void rebind(const Phased<ConjugateGradient>& loop) {
    member::replace(loop_, loop);
    product_ = SparseProduct(loop.problem);
  }

 private:
  /// z = r / D, and the two sums of r.
  void precondition(Scalars* scalars) const {
    const int n = loop_.problem.matrix.rows;
    double* const z = loop_.problem.z;
    cudaStream_t stream = nullptr;
    throw_on_cublas_error(cublasGetStream(blas_, &stream));
    launch(multiply<>, {static_cast<int>(ceil_div(loop_.size(), 256)), 256}, stream, r_.data(),
           inverse_diagonal_.data(), z, loop_.size());
    throw_on_cublas_error(cublasDdot(blas_, n, r_.data(), 1, z, 1, &scalars->sum.dot));
    throw_on_cublas_error(cublasDdot(blas_, n, r_.data(), 1, r_.data(), 1, &scalars->sum.r_dot_r));
  }

  Phased<ConjugateGradient> loop_;
  CublasHandle blas_;
  SparseProduct product_;
  DeviceBuffer<double> r_;
  DeviceBuffer<double> inverse_diagonal_;
};

}  // namespace stratbench::solver_loop
