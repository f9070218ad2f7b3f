// Other work on the same GPU: a second stream of this process, which is kept busy during a run.
//
// A host thread keeps a few pieces of work queued, each of which takes 250 us on an idle GPU. Every
// piece ends by itself and the queue is short, so a strategy that waits for the whole device, or
// needs all of it, cannot deadlock. Each piece tells the host when it begins. That proves that the
// queue was never empty, and shows how far the run set the neighbour back.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>

namespace stratbench::bench {

class Neighbour {
 public:
  enum class Kind : std::uint8_t {
    compute,  ///< A piece is a kernel of ten waves of blocks, which fill every multiprocessor.
    copy,     ///< A piece is an upload and then a download, between pinned and device memory.
  };

  struct Report {
    /// The pieces that were queued so late that it may have had no work.
    int late_pieces = 0;
    /// How much later its pieces ended than they would have alone.
    double lost_seconds = 0;
  };

  /// Nothing is allocated until the first run.
  Neighbour(Kind kind, double most_seconds);
  ~Neighbour();

  /// Calls `run` while the neighbour is busy, and returns once the neighbour has stopped. Throws
  /// Unsupported if `run` takes longer than the most seconds.
  Report during(const std::function<void()>& run);

 private:
  class Feeder;

  Kind kind_;
  double most_seconds_;
  std::unique_ptr<Feeder> feeder_;
  uint64_t runs_ = 0;
};

}  // namespace stratbench::bench
