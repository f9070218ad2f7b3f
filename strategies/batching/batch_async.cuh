// batch_async: all pieces in one cudaMemcpyBatchAsync. It cannot run on the legacy default stream.
//
// The driver is entered once, and need not keep the copies in order.
//
// Pays for many pieces when you want no kernel, or when their sizes and places change every time.
#pragma once

#include <stratbench/batching/job.hpp>
#include <stratbench/core/device.cuh>

namespace stratbench::batching {

class BatchAsync : Requires<needs::batched_copies> {
 public:
  static constexpr Info info =
      as_rival({"batch_async", "One cudaMemcpyBatchAsync", needs::batched_copies});

  explicit BatchAsync(const Job& job) : sizes_(job.pieces.size(), job.piece_bytes) {
    for (const char* piece : job.pieces) {
      to_.push_back(job.host + to_.size() * job.piece_bytes);
      from_.push_back(const_cast<char*>(piece));
    }
  }

  void run(cudaStream_t stream) {
#if CUDART_VERSION >= 12080
    cudaMemcpyAttributes attributes{};
    attributes.srcAccessOrder = cudaMemcpySrcAccessOrderStream;
    size_t first = 0;
#if CUDART_VERSION >= 13000
    STRATBENCH_CHECK(cudaMemcpyBatchAsync(to_.data(), from_.data(), sizes_.data(), sizes_.size(),
                                          &attributes, &first, 1, stream));
#else
    size_t failed = 0;
    STRATBENCH_CHECK(cudaMemcpyBatchAsync(to_.data(), from_.data(), sizes_.data(), sizes_.size(),
                                          &attributes, &first, 1, &failed, stream));
#endif
#endif
    wait(stream);
  }

 private:
  std::vector<void*> to_;
  std::vector<void*> from_;
  std::vector<size_t> sizes_;
};

}  // namespace stratbench::batching
