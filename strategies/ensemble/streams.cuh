// streams: a launch of one block for each problem, spread over several streams so that they
// overlap. The kernel is that of block_each.
//
// The GPU could run hundreds of these at once, but the host can launch only one every few
// microseconds, and each stream runs one at a time.
//
// It pays when problems arrive one at a time, or need different kernels.
#pragma once

#include <stratbench/ensemble/block_each.cuh>

namespace stratbench::ensemble {

template <class Problem>
class Streams : public WholeLoops<Problem, Streams<Problem>> {
  using Base = WholeLoops<Problem, Streams>;
  friend Base;

 public:
  static constexpr Info info = as_rival({"streams",
                                         "A launch for each problem, over several streams",
                                         needs::nothing,
                                         gives_up::nothing,
                                         {"streams", 32, 1, 128}});
  static constexpr size_t kSharedBytes = BlockEach<Problem>::kSharedBytes;

  explicit Streams(const Job<Problem>& job, int streams = info.knob.preset)
      : Base(job, block_for(job)),
        block_(block_for(job)),
        kernel_(kernel_for_each_block(job, block_)),
        streams_(std::min<size_t>(info.knob.checked(streams), job.size())) {}

 private:
  /// The GPU is far from full, so a problem gets the block that finishes it soonest.
  static int block_for(const Job<Problem>& job) {
    constexpr size_t kTermsPerThread = 5;
    const size_t warps = ceil_div(largest_size(job), kTermsPerThread * kWarp);
    return static_cast<int>(std::clamp<size_t>(warps * kWarp, kWarp, reduce_loop::kResidentBlock));
  }

  void launch_loops(const JobView<Problem>& job, cudaStream_t stream) const {
    mark_.record(stream);
    for (const Stream& each : streams_) mark_.make_stream_wait(each);
    for (unsigned index = 0; index < job.count; ++index) {
      launch(kernel_, {1, block_}, streams_[index % streams_.size()], job, index);
    }
    for (const Stream& each : streams_) {
      mark_.record(each);
      mark_.make_stream_wait(stream);
    }
  }

  int block_;
  void (*kernel_)(JobView<Problem>, unsigned);
  std::vector<Stream> streams_;
  Event mark_;
};

}  // namespace stratbench::ensemble
