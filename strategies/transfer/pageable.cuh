// pageable, the baseline: cudaMemcpy on an ordinary buffer.
//
// The copy engine cannot reach pageable memory, so the driver relays the bytes through a pinned
// buffer of its own, on one core. That core's memcpy is the limit, not the link.
//
// Pays for small copies, and for those made once.
#pragma once

#include <stratbench/transfer/job.hpp>

namespace stratbench::transfer {

struct Pageable : PlainCopy {
  static constexpr Info info{"pageable", "cudaMemcpy on an ordinary buffer"};
  using PlainCopy::PlainCopy;
};

}  // namespace stratbench::transfer
