// gather_kernel: one kernel reads the pieces and writes them straight to where they are wanted. The
// host's side is pinned memory, which a kernel can reach.
//
// It is one launch however many pieces there are, and neighbouring threads write neighbouring words
// even across pieces, so the link carries full packets.
//
// It pays from about a dozen pieces up, unless they are evenly spaced: then try memcpy_2d.
#pragma once

#include <stratbench/batching/job.hpp>
#include <stratbench/core/device.cuh>
#include <stratbench/core/launch.cuh>

#include <cstdint>

namespace stratbench::batching {

template <class Word>
__global__ void gather_words(const char* const* pieces, size_t piece_bytes, size_t bytes,
                             char* to) {
  const size_t piece_words = piece_bytes / sizeof(Word);
  for (size_t i = grid_thread(); i < bytes / sizeof(Word); i += grid_threads()) {
    reinterpret_cast<Word*>(to)[i] =
        reinterpret_cast<const Word*>(pieces[i / piece_words])[i % piece_words];
  }
}

/// Gathers in the widest words that every address allows.
class Gather {
 public:
  Gather(const Job& job, char* to) : pieces_(job.pieces.size()), piece_bytes_(job.piece_bytes) {
    rebind(job, to);
  }

  void rebind(const Job& job, char* to) {
    require_same_sizes(job.pieces.size() == pieces_.size() && job.piece_bytes == piece_bytes_);
    pieces_.assign(job.readable_by_kernels().pieces.data());
    to_ = to;
    uintptr_t low_bits = piece_bytes_ | reinterpret_cast<uintptr_t>(to);
    for (const char* piece : job.pieces) low_bits |= reinterpret_cast<uintptr_t>(piece);
    const size_t word = low_bits % 16 == 0 ? 16 : low_bits % 4 == 0 ? 4 : 1;
    kernel_ = word == 16 ? gather_words<uint4> : word == 4 ? gather_words<int> : gather_words<char>;
    shape_ = {grid_for(kernel_, bytes() / word, 256), 256};
  }

  [[nodiscard]] size_t bytes() const { return pieces_.size() * piece_bytes_; }

  void enqueue(cudaStream_t stream) const {
    launch(kernel_, shape_, stream, pieces_.data(), piece_bytes_, bytes(), to_);
  }

 private:
  DeviceBuffer<const char*> pieces_;
  size_t piece_bytes_;
  char* to_;
  decltype(&gather_words<char>) kernel_;
  Shape shape_;
};

class GatherKernel {
 public:
  static constexpr Info info{"gather_kernel", "One kernel that gathers through mapped memory"};

  explicit GatherKernel(const Job& job) : gather_(job, job.destination()) {}

  void run(cudaStream_t stream) {
    enqueue(stream);
    wait(stream);
  }

  void enqueue(cudaStream_t stream) const { gather_.enqueue(stream); }

  void rebind(const Job& job) { gather_.rebind(job, job.destination()); }

 private:
  Gather gather_;
};

}  // namespace stratbench::batching
