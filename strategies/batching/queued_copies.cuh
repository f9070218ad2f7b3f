// queued_copies: a cudaMemcpyAsync for each piece, and one wait.
//
// The waits are gone, but each piece is still a call into the driver and a command to the engine.
//
// It pays when pieces are hundreds of KiB, or few.
#pragma once

#include <stratbench/batching/job.hpp>

namespace stratbench::batching {

class QueuedCopies {
 public:
  static constexpr Info info =
      as_rival({"queued_copies", "A queued copy for each piece, and one wait"});

  explicit QueuedCopies(const Job& job) : job_(job) {}

  void run(cudaStream_t stream) {
    enqueue(stream);
    wait(stream);
  }

  void enqueue(cudaStream_t stream) const {
    for (size_t piece = 0; piece < job_.pieces.size(); ++piece) job_.enqueue_copy(piece, stream);
  }

  void rebind(const Job& job) { job_.rebind(job); }

 private:
  Job job_;
};

}  // namespace stratbench::batching
