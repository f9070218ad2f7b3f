// The axes `neighbour` and `priority`, which the harness gives to every study.
#pragma once

#include <stratbench/bench/harness/clock/neighbour.hpp>
#include <stratbench/bench/harness/schedule/measure.hpp>
#include <stratbench/core/stream.hpp>

#include <optional>

namespace stratbench::bench {

/// A study that has an axis or a knob of either name keeps its own, and lacks ours.
Study with_sharing_axes(Study study);

/// Owns the neighbour and the stream that a point asks for.
class GpuSharing {
 public:
  GpuSharing(const Harness& usual, const Point& point);

  [[nodiscard]] const Harness& harness() const { return harness_; }

 private:
  std::optional<Neighbour> neighbour_;
  Owned<cudaStream_t, cudaStreamDestroy> urgent_stream_;
  Harness harness_;
};

}  // namespace stratbench::bench
