// cub_select: a padded pass, then `cub::DeviceSelect::Flagged` with scratch allocated once.
//
// It keeps order. These are Thrust's kernels, so the padding is again written and read in full.
//
// It pays over cub_scan, which solves twice, when solving takes longer than a pass over the
// padding.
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
    scratch_ = DeviceBuffer<char>(select(nullptr, nullptr));
  }

  uint64_t run(cudaStream_t stream) {
    places_.enqueue(stream);
    select(counter_.data(), stream);
    const uint64_t count = counter_.read(stream);
    throw_if_dropped();
    return delivery_.finish(count, stream);
  }

  const Count* enqueue(cudaStream_t stream) {
    Count* const count = delivery_.count_on_device();
    places_.enqueue(stream);
    select(count, stream);
    return count;
  }

  void rebind(const Job<Problem>& job) {
    delivery_.job.rebind(job);
    places_.rebind(job.problem);
  }

  void throw_if_dropped() const { places_.throw_if_dropped(); }

 private:
  size_t select(Count* count, cudaStream_t stream) {
    size_t bytes = scratch_.size();
    STRATBENCH_CHECK(cub::DeviceSelect::Flagged(
        scratch_.data(), bytes, places_.tagged(), places_.filled(),
        BoundedOutputOf<Problem>{delivery_.on_device()}, count, places_.size(), stream));
    return bytes;
  }

  PaddedPlaces<Problem> places_;
  Delivery<Problem> delivery_;
  Counter counter_;
  DeviceBuffer<char> scratch_;
};

}  // namespace stratbench::compaction
