// streams: the chunks are dealt out to four streams.
//
// While one chunk is computed, the next is uploaded and the last downloaded. With n chunks the job
// takes the longest of the three parts, plus 1/n of the other two.
//
// It pays when the parts take similar times, and a chunk is a MiB or more.
#pragma once

#include <stratbench/overlap/job.cuh>

#include <array>

namespace stratbench::overlap {

class Streams {
 public:
  static constexpr Info info = as_rival({"streams", "Chunks dealt out to four streams"});

  explicit Streams(const Job& job) : chunks_(job, job.chunks) {}

  void run(cudaStream_t stream) {
    enqueue(stream);
    wait(stream);
  }

  /// Forks from the caller's stream and joins it again, so it can also be captured.
  void enqueue(cudaStream_t stream) const {
    const int used = std::min<int>(chunks_.count(), lanes_.size());
    mark_.record(stream);
    for (int lane = 0; lane < used; ++lane) mark_.make_stream_wait(lanes_[lane]);
    for (int chunk = 0; chunk < chunks_.count(); ++chunk) {
      chunks_.enqueue(chunk, lanes_[chunk % used]);
    }
    for (int lane = 0; lane < used; ++lane) {
      mark_.record(lanes_[lane]);
      mark_.make_stream_wait(stream);
    }
  }

  void rebind(const Job& job) { chunks_.rebind(job); }

 private:
  Chunks chunks_;
  std::array<Stream, 4> lanes_;
  Event mark_;
};

}  // namespace stratbench::overlap
