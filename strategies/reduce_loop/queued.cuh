// queued: the GPU takes the decision, so the host can launch a batch of passes and look only then.
// Passes launched beyond the end find the state done and return at once.
//
// A pass costs a queued launch instead of a launch and a wait. Too large a batch wastes launches.
//
// It pays when the decision can move to the device and you want ordinary kernels and streams.
#pragma once

#include <stratbench/reduce_loop/device_passes.cuh>

namespace stratbench::reduce_loop {

template <class Problem>
class Queued {
 public:
  static constexpr Info info{"queued", "Several queued passes between checks", needs::nothing,
                             gives_up::nothing, kPassBatchKnob};
  static constexpr size_t kSharedBytes = kBlockSumBytes<SumOf<Problem>>;

  explicit Queued(const Problem& problem, int batch = info.knob.preset)
      : batch_(info.knob.checked(batch)), passes_(problem, block_knob().preset) {}

  StateOf<Problem> run(cudaStream_t stream) {
    return passes_.run(stream, [&] {
      for (int pass = 0; pass < batch_; ++pass) passes_.enqueue_pass(stream);
    });
  }

  void rebind(const Problem& problem) { passes_.rebind(problem); }

 private:
  int batch_;
  DevicePasses<Problem> passes_;
};

}  // namespace stratbench::reduce_loop
