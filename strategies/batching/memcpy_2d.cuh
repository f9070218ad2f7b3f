// memcpy_2d: evenly spaced pieces are the rows of a matrix, which one cudaMemcpy2DAsync moves.
//
// The copy engine steps from row to row by itself, so there is one call and no kernel.
//
// It pays whenever the pieces are evenly spaced, as a column of a matrix or a field of structs is.
#pragma once

#include <stratbench/batching/job.hpp>

#include <cstdint>

namespace stratbench::batching {

class Memcpy2D {
 public:
  static constexpr Info info = as_rival({"memcpy_2d", "One cudaMemcpy2DAsync"});

  explicit Memcpy2D(const Job& job) : job_(evenly_spaced(job)) {}

  void run(cudaStream_t stream) {
    enqueue(stream);
    wait(stream);
  }

  void enqueue(cudaStream_t stream) const {
    STRATBENCH_CHECK(cudaMemcpy2DAsync(job_.destination(), job_.piece_bytes, job_.pieces.front(),
                                       job_.pitch, job_.piece_bytes, job_.pieces.size(),
                                       cudaMemcpyDefault, stream));
  }

  void rebind(const Job& job) { job_.rebind(evenly_spaced(job)); }

 private:
  static const Job& evenly_spaced(const Job& job) {
    if (job.pitch == 0) throw Unsupported("the pieces are not evenly spaced");
    if (job.pitch > INT32_MAX) throw Unsupported("the pitch of a copy must be under 2 GiB");
    return job;
  }

  Job job_;
};

}  // namespace stratbench::batching
