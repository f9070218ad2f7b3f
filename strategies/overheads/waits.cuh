// A launch and a wait for it, which is what every question to the GPU costs.
//
// The device's wait policy decides what cudaStreamSynchronize does meanwhile: spin, yield the core,
// or sleep until an interrupt. Polling a mapped flag skips the driver, and sees the answer before
// the kernel has retired.
#pragma once

#include <stratbench/core/mailbox.cuh>
#include <stratbench/overheads/probe.cuh>

namespace stratbench::overheads {

/// The policy belongs to the whole process, so the caller sets it, with cudaSetDeviceFlags.
template <unsigned Policy>
struct LaunchAndWait : Counted<16> {
  static constexpr unsigned kWaitPolicy = Policy;

  explicit LaunchAndWait(Job) {}

  void run(cudaStream_t stream) {
    for (int i = 0; i < kOperations; ++i) {
      launch_one(stream);
      wait(stream);
    }
  }
};

struct WaitSpin : LaunchAndWait<cudaDeviceScheduleSpin> {
  static constexpr Info info{"wait_spin", "A launch and a spinning wait"};
  using LaunchAndWait::LaunchAndWait;
};

struct WaitYield : LaunchAndWait<cudaDeviceScheduleYield> {
  static constexpr Info info{"wait_yield", "A launch and a wait that yields the core"};
  using LaunchAndWait::LaunchAndWait;
};

struct WaitBlock : LaunchAndWait<cudaDeviceScheduleBlockingSync> {
  static constexpr Info info{"wait_block", "A launch and a sleeping wait"};
  using LaunchAndWait::LaunchAndWait;
};

template <int = 0>
__global__ void count_and_reply(Tally* tally, Mailbox<int>::Reply reply) {
  reply.send(1);
  ++*tally;
}

class WaitPolled : public Counted<16> {
 public:
  static constexpr Info info{"wait_polled", "A launch and the polling of a mapped flag",
                             needs::nothing, gives_up::idle_core};

  explicit WaitPolled(Job) {}

  void run(cudaStream_t stream) {
    for (int i = 0; i < kOperations; ++i) {
      launch(count_and_reply<>, {}, stream, tally(), mailbox_.expect());
      mailbox_.receive(stream);
    }
  }

 private:
  Mailbox<int> mailbox_;
};

}  // namespace stratbench::overheads
