// The job of batching: pieces of one size lie scattered on the device, and are wanted one after
// another in a pinned buffer on the host. Their contents may change; to move them, `rebind`.
// A strategy serves one thread and one stream at a time, on the device that it was constructed on.
#pragma once

#include <stratbench/core/buffer.hpp>
#include <stratbench/core/strategy.hpp>
#include <stratbench/core/stream.hpp>

#include <cstddef>
#include <vector>

namespace stratbench::batching {

struct Job {
  std::vector<const char*> pieces;
  size_t piece_bytes;
  char* host;
  /// Bytes from each piece to the next, if they lie evenly spaced in one allocation. Otherwise 0.
  size_t pitch = 0;

  void rebind(const Job& other) {
    require_same_sizes(pieces.size() == other.pieces.size() && piece_bytes == other.piece_bytes);
    *this = other;
  }

  void enqueue_copy(size_t piece, cudaStream_t stream) const {
    copy_async(host + piece * piece_bytes, pieces[piece], piece_bytes, stream);
  }
};

}  // namespace stratbench::batching
