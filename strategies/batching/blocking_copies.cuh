// blocking_copies, the baseline: a copy and a wait for each piece, as with plain cudaMemcpy.
//
// It pays when pieces are several MiB, so that the wait is lost in the copy.
#pragma once

#include <stratbench/batching/job.hpp>

namespace stratbench::batching {

class BlockingCopies {
 public:
  static constexpr Info info = as_rival({"blocking_copies", "A copy and a wait for each piece"});

  explicit BlockingCopies(const Job& job) : job_(job) {}

  void run(cudaStream_t stream) {
    for (size_t piece = 0; piece < job_.pieces.size(); ++piece) {
      job_.enqueue_copy(piece, stream);
      wait(stream);
    }
  }

  void rebind(const Job& job) { job_.rebind(job); }

 private:
  Job job_;
};

}  // namespace stratbench::batching
