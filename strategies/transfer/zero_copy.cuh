// zero_copy: kernels work on the host's pinned memory itself, so there is no copy to make.
//
// Every load and store of theirs crosses the link, which carries both directions at once.
//
// It pays when a kernel reads each byte once, in whole lines, and the host wants the result next.
// Data that kernels read several times belongs on the device.
#pragma once

#include <stratbench/transfer/job.hpp>

namespace stratbench::transfer {

class ZeroCopy {
 public:
  static constexpr Info info = as_rival({"zero_copy", "Working on mapped memory, with no copy",
                                         needs::nothing, gives_up::own_buffer});

  explicit ZeroCopy(const Job& job) : memory_(job.bytes) {}

  [[nodiscard]] char* host() const { return memory_.data(); }
  [[nodiscard]] char* device() const { return memory_.data(); }

  /// The host may touch the memory again once the stream's kernels have ended.
  void run(cudaStream_t stream) { wait(stream); }

  void reverse() {}

 private:
  PinnedBuffer<char> memory_;
};

}  // namespace stratbench::transfer
