// serial, the baseline: one upload, one kernel, one download. It ignores the number of chunks.
//
// The two directions of the link and the multiprocessors take turns, so the times add up.
//
// It pays when one of the three takes nearly all the time, or the array is small.
#pragma once

#include <stratbench/overlap/job.cuh>

namespace stratbench::overlap {

class Serial {
 public:
  static constexpr Info info = as_rival({"serial", "One upload, one kernel and one download"});

  explicit Serial(const Job& job) : whole_(job, 1) {}

  void run(cudaStream_t stream) {
    enqueue(stream);
    wait(stream);
  }

  void enqueue(cudaStream_t stream) const { whole_.enqueue(0, stream); }

  void rebind(const Job& job) { whole_.rebind(job); }

 private:
  Chunks whole_;
};

}  // namespace stratbench::overlap
