// one_stream: an upload, a launch and a download for each chunk, all in one stream.
//
// A stream runs its work in order, so nothing overlaps, and each chunk adds three operations.
//
// This is never the fastest. It shows what chunking costs before streams win it back.
#pragma once

#include <stratbench/overlap/job.cuh>

namespace stratbench::overlap {

class OneStream {
 public:
  static constexpr Info info = as_rival({"one_stream", "Chunks in one stream"});

  explicit OneStream(const Job& job) : chunks_(job, job.chunks) {}

  void run(cudaStream_t stream) {
    enqueue(stream);
    wait(stream);
  }

  void enqueue(cudaStream_t stream) const {
    for (int chunk = 0; chunk < chunks_.count(); ++chunk) chunks_.enqueue(chunk, stream);
  }

  void rebind(const Job& job) { chunks_.rebind(job); }

 private:
  Chunks chunks_;
};

}  // namespace stratbench::overlap
