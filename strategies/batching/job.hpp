// The job of batching: pieces of one size lie scattered on the device, and are wanted one after
// another in a pinned buffer on the host. Where the pieces lie is fixed; their contents may change.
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

  void enqueue_copy(size_t piece, cudaStream_t stream) const {
    copy_async(host + piece * piece_bytes, pieces[piece], piece_bytes, stream);
  }
};

}  // namespace stratbench::batching
