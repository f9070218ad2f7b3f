// packed_on_host: the CPU packs the pieces into one pinned buffer, which a few large copies upload.
//
// Each part is sent as soon as it is full, so the link works while the next is packed. The pace is
// that of memcpy on one core, and the pieces may be in any host memory.
//
// Pays for many small uploads from ordinary, pageable memory.
#pragma once

#include <stratbench/batching/job.hpp>

#include <cstring>

namespace stratbench::batching {

class PackedOnHost {
 public:
  static constexpr Info info =
      as_rival({"packed_on_host", "The CPU packs the pieces into one pinned buffer"});

  explicit PackedOnHost(const Job& job)
      : job_(uploads_only(job)), packed_(job.pieces.size() * job.piece_bytes) {}

  void run(cudaStream_t stream) {
    // Earlier work in the stream may still be writing the pieces.
    wait(stream);
    size_t sent = 0;
    size_t filled = 0;
    for (const char* piece : job_.pieces) {
      std::memcpy(packed_.data() + filled, piece, job_.piece_bytes);
      filled += job_.piece_bytes;
      if (filled - sent < kPartBytes && filled < packed_.size()) continue;
      copy_async(job_.device + sent, packed_.data() + sent, filled - sent, stream);
      sent = filled;
    }
    wait(stream);
  }

  void rebind(const Job& job) { job_.rebind(uploads_only(job)); }

 private:
  /// Packing this much takes far longer than the call that sends it.
  static constexpr size_t kPartBytes = 512 << 10;

  static const Job& uploads_only(const Job& job) {
    if (!job.is_upload()) throw Unsupported("it is for uploads; see packed");
    return job;
  }

  Job job_;
  PinnedBuffer<char> packed_;
};

}  // namespace stratbench::batching
