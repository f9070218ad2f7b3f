// batch_async: all pieces in one cudaMemcpyBatchAsync. It cannot run on the legacy default stream.
//
// The driver is entered once, and need not keep the copies in order. Pageable pieces may be read at
// any time from the call on, as CUDA advises, so no earlier work in the stream may write them.
//
// It pays for many pieces when you want no kernel, or when their sizes and places change every
// time.
#pragma once

#include <stratbench/batching/queued_copies.cuh>
#include <stratbench/core/device.cuh>
#include <stratbench/core/graph.hpp>

namespace stratbench::batching {

class BatchAsync : Requires<needs::batched_copies> {
 public:
  static constexpr Info info =
      as_rival({"batch_async", "One cudaMemcpyBatchAsync", needs::batched_copies});

  explicit BatchAsync(const Job& job)
      : piece_by_piece_(job), sizes_(job.pieces.size(), job.piece_bytes) {
    rebind(job);
  }

  void run(cudaStream_t stream) {
    copy_batch(stream);
    wait(stream);
  }

  /// The batch cannot be captured, so a graph gets a node for each piece.
  void enqueue(cudaStream_t stream) {
    is_capturing(stream) ? piece_by_piece_.enqueue(stream) : copy_batch(stream);
  }

  void rebind(const Job& job) {
    piece_by_piece_.rebind(job);
    pieces_are_pageable_ = job.pieces_are_pageable;
    to_.clear();
    from_.clear();
    for (const char* piece : job.pieces) {
      to_.push_back(job.destination() + to_.size() * job.piece_bytes);
      from_.push_back(const_cast<char*>(piece));
    }
  }

 private:
  void copy_batch([[maybe_unused]] cudaStream_t stream) {
#if CUDART_VERSION >= 12080
    cudaMemcpyAttributes attributes{};
    attributes.srcAccessOrder =
        pieces_are_pageable_ ? cudaMemcpySrcAccessOrderAny : cudaMemcpySrcAccessOrderStream;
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
  }

  QueuedCopies piece_by_piece_;
  bool pieces_are_pageable_ = false;
  std::vector<void*> to_;
  std::vector<void*> from_;
  std::vector<size_t> sizes_;
};

}  // namespace stratbench::batching
