// pinned: cudaMemcpy on page-locked memory, which the copy engine reaches directly.
//
// Locking the pages costs more than a pageable copy of them, but only once.
//
// Pays when the same buffer is copied several times and you can choose where it is allocated.
#pragma once

#include <stratbench/transfer/job.hpp>

namespace stratbench::transfer {

struct Pinned : CopyThrough<Memory::pinned> {
  static constexpr Info info{"pinned", "cudaMemcpy on page-locked memory", needs::nothing,
                             gives_up::own_buffer};
  using CopyThrough::CopyThrough;
};

}  // namespace stratbench::transfer
