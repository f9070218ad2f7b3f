// pageable, the baseline: cudaMemcpy on an ordinary buffer.
//
// The copy engine cannot reach pageable memory, so the driver relays the bytes through a pinned
// buffer of its own, on one core. That core's memcpy is the limit, not the link.
//
// It pays for small copies, and for those made once.
#pragma once

#include <stratbench/transfer/job.hpp>

namespace stratbench::transfer {

struct Pageable : PlainCopy {
  static constexpr Info info = as_rival({"pageable", "cudaMemcpy on an ordinary buffer"});
  using PlainCopy::PlainCopy;

  void run(cudaStream_t stream) {
    STRATBENCH_CHECK(
        cudaMemcpyAsync(job_.to(), job_.from(), job_.bytes, cudaMemcpyDefault, stream));
    STRATBENCH_CHECK(cudaStreamSynchronize(stream));
  }
};

}  // namespace stratbench::transfer
