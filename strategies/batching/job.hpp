// The job of batching: pieces of one size lie scattered on one side of the link, and are wanted one
// after another on the other side. Their contents may change; to move them, `rebind`.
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
  char* host;  ///< Where a download goes, in pinned memory. It is null for an upload.
  /// Bytes from each piece to the next, if they lie evenly spaced in one allocation. Otherwise 0.
  size_t pitch = 0;
  char* device = nullptr;  ///< Where an upload goes. The pieces are then in host memory.
  bool pieces_are_pageable = false;

  [[nodiscard]] bool is_upload() const { return device != nullptr; }
  [[nodiscard]] char* destination() const { return is_upload() ? device : host; }

  /// For a strategy whose kernel reads the pieces.
  [[nodiscard]] const Job& readable_by_kernels() const {
    if (pieces_are_pageable) throw Unsupported("a kernel cannot read pageable memory");
    return *this;
  }

  void rebind(const Job& other) {
    require_same_sizes(pieces.size() == other.pieces.size() && piece_bytes == other.piece_bytes);
    *this = other;
  }

  void enqueue_copy(size_t piece, cudaStream_t stream) const {
    copy_async(destination() + piece * piece_bytes, pieces[piece], piece_bytes, stream);
  }
};

}  // namespace stratbench::batching
