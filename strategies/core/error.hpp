// The two ways in which a strategy fails: CUDA reports an error, or the job cannot be done here.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <stdexcept>
#include <string>

namespace stratbench {

class CudaError : public std::runtime_error {
 public:
  CudaError(cudaError_t code, const char* call)
      : std::runtime_error(std::string(call) + ": " + cudaGetErrorString(code)), code_(code) {}

  [[nodiscard]] cudaError_t code() const { return code_; }

 private:
  cudaError_t code_;
};

/// Thrown by a strategy's constructor when this GPU or this job rules the strategy out.
class Unsupported : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The job needs more of something than there is room for, so a smaller job would do.
class TooLarge : public Unsupported {
 public:
  TooLarge(const std::string& reason, size_t needed, size_t room)
      : Unsupported(reason), needed_(needed), room_(room) {}

  /// Of a size to which the need is proportional, the most that would fit.
  [[nodiscard]] double most_that_fits(double size) const {
    return size * static_cast<double>(room_) / static_cast<double>(needed_);
  }

 private:
  size_t needed_;
  size_t room_;
};

inline void throw_on_error(cudaError_t code, const char* call) {
  if (code == cudaSuccess) return;
  // Left in place, the error would be blamed on the next caller of cudaGetLastError.
  cudaGetLastError();
  throw CudaError(code, call);
}

}  // namespace stratbench

#define STRATBENCH_CHECK(call) ::stratbench::throw_on_error((call), #call)
