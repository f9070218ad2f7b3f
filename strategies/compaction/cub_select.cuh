// cub_select: a padded pass, then `cub::DeviceSelect::Flagged` with scratch allocated once.
//
// It keeps order. These are Thrust's kernels, so the padding is again written and read in full.
//
// Pays over cub_scan, which solves twice, when solving takes longer than a pass over the padding.
#pragma once

#include <stratbench/compaction/padded_places.cuh>

#include <cub/device/device_select.cuh>

namespace stratbench::compaction {

template <class Problem>
class CubSelect {
 public:
  static constexpr Info info = as_rival({"cub_select", "A padded pass, then cub::DeviceSelect",
                                         needs::nothing, gives_up::nothing, block_knob()});

  explicit CubSelect(const Job<Problem>& job, int block = info.knob.preset)
      : places_(job.problem, info.knob.checked(block)), delivery_(job) {
    // Without scratch, CUB only reports how much it wants.
    scratch_ = DeviceBuffer<char>(select(nullptr));
  }

  uint64_t run(cudaStream_t stream) {
    places_.enqueue(stream);
    select(stream);
    return delivery_.finish(counter_.read(stream), stream);
  }

 private:
  size_t select(cudaStream_t stream) {
    size_t bytes = scratch_.size();
    STRATBENCH_CHECK(cub::DeviceSelect::Flagged(
        scratch_.data(), bytes, places_.tagged(), places_.filled(),
        BoundedOutputOf<Problem>{delivery_.on_device()}, counter_.data(), places_.size(), stream));
    return bytes;
  }

  PaddedPlaces<Problem> places_;
  Delivery<Problem> delivery_;
  Counter counter_;
  DeviceBuffer<char> scratch_;
};

}  // namespace stratbench::compaction
