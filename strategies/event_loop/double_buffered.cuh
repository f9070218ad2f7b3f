// double_buffered: while the kernel fills one buffer, the other is copied on a second stream and
// handed to the sink. The next kernel is always queued already, so the GPU never waits for a
// launch.
//
// A batch then takes as long as the slower of the kernel and the sink, not their sum.
//
// It pays when the sink takes a fair share of the time, as writing text does.
#pragma once

#include <stratbench/event_loop/batched.cuh>

namespace stratbench::event_loop {

template <class Problem, class BatchKernel = StepKernel<Problem, Stage::cells>>
class DoubleBuffered {
 public:
  static constexpr Info info{"double_buffered", "A loop in the kernel, with two buffers in turn",
                             needs::nothing, gives_up::nothing, kBatchKnob};
  static constexpr size_t kSharedBytes = kBlockSumBytes<SumOf<Problem>>;
  using Kernel = BatchKernel;

  explicit DoubleBuffered(const Job<Problem>& job, int batch = info.knob.preset)
      : kernel_(job.problem), runs_(job), lanes_{Lane(info.knob.checked(batch)), Lane(batch)} {}

  Progress<Problem> run(cudaStream_t stream, uint64_t number = 0) {
    Progress<Problem> at = runs_.begin(number, stream);
    for (const Lane& lane : lanes_) refill(lane, stream);
    for (int turn = 0; !at.over; turn ^= 1) {
      lanes_[turn].copied.wait();
      at = lanes_[turn].on_host.deliver(runs_.job, at);
      if (!at.over) refill(lanes_[turn], stream);
    }
    // The surplus batch does nothing, but its copy must not land in the middle of the next run.
    wait(copies_);
    return at;
  }

  void rebind(const Job<Problem>& job) { runs_.job.rebind(job); }

 private:
  struct Lane {
    explicit Lane(int batch) : on_device(batch), on_host(batch) {}

    Batch<Problem, Memory::device> on_device;
    Batch<Problem, Memory::pinned> on_host;
    Event filled;
    Event copied;
  };

  void refill(const Lane& lane, cudaStream_t stream) {
    kernel_.enqueue(runs_, lane.on_device.view().capacity, lane.on_device.view(), stream);
    lane.filled.record(stream);
    lane.filled.make_stream_wait(copies_);
    lane.on_host.enqueue_copy_from(lane.on_device, copies_);
    lane.copied.record(copies_);
  }

  Kernel kernel_;
  RunStorage<Problem> runs_;
  Stream copies_;
  Lane lanes_[2];
};

}  // namespace stratbench::event_loop
