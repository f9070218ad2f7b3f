// write_combined: pinned memory that the CPU does not cache, so the link need not snoop its caches.
//
// Reading it from the CPU is very slow, so it serves only uploads.
//
// Pays on platforms where snooping limits the link. On others it equals `pinned`.
#pragma once

#include <stratbench/transfer/job.hpp>

namespace stratbench::transfer {

struct WriteCombined : CopyThrough<Memory::write_combined> {
  static constexpr Info info{"write_combined", "cudaMemcpy from write-combined memory",
                             needs::nothing, gives_up::own_buffer};

  explicit WriteCombined(const Job& job) : CopyThrough(upload_only(job)) {}

 private:
  static const Job& upload_only(const Job& job) {
    if (job.direction == Direction::to_host) throw Unsupported("it is for uploads only");
    return job;
  }
};

}  // namespace stratbench::transfer
