// Talking through mapped memory while a kernel stays resident: a round trip, and an atomic add.
//
// Atomics on mapped memory are atomic among the GPU's threads. Whether they also are against the
// host depends on the link (cudaDevAttrHostNativeAtomicSupported); this row does not rely on it.
#pragma once

#include <stratbench/core/mailbox.cuh>
#include <stratbench/overheads/probe.cuh>

namespace stratbench::overheads {

using Message = TaggedSlot<int, cuda::thread_scope_system>;

/// A cache line each way, so that the two directions do not disturb each other.
struct Exchange {
  alignas(128) Message question;
  alignas(128) Message answer;
};

template <int Trips>
__global__ void add_one_to_each(Exchange* exchange, uint32_t tag) {
  constexpr uint64_t kPatienceNs = 500'000'000;
  for (int trip = 0; trip < Trips; ++trip) {
    int number = 0;
    ++tag;
    if (!spin_for(kPatienceNs, [&] { return exchange->question.try_read(number, tag); })) return;
    exchange->answer.post(number + 1, tag);
  }
}

class MailboxRoundTrip {
  static constexpr int kTrips = 512;

 public:
  static constexpr Info info{"mailbox_round_trip",
                             "Host to resident kernel and back, through mapped memory",
                             needs::nothing, gives_up::idle_core};
  static constexpr const char* kCounts = "operations";

  explicit MailboxRoundTrip(Job) {}

  void run(cudaStream_t stream) {
    launch(add_one_to_each<kTrips>, {}, stream, exchange_.data(), tag_);
    for (int trip = 0; trip < kTrips; ++trip) {
      exchange_[0].question.post(number_, ++tag_);
      spin_until([&] { return exchange_[0].answer.try_read(number_, tag_); }, stream);
    }
  }

  [[nodiscard]] double operations() const { return kTrips; }
  [[nodiscard]] Tally due() const { return kTrips; }
  [[nodiscard]] Tally evidence() const { return number_; }
  void clear() { number_ = 0; }

 private:
  PinnedBuffer<Exchange> exchange_ = PinnedBuffer<Exchange>::zeroed(1);
  uint32_t tag_ = 0;
  int number_ = 0;
};

template <int = 0>
__global__ void add_from_every_block(Tally* tally) {
  atomicAdd(tally, 1);
}

struct MappedAtomic : Tallied<1024, Memory::pinned> {
  static constexpr Info info{"mapped_atomic", "atomicAdd to one mapped word, from many blocks"};

  explicit MappedAtomic(Job) {}

  void run(cudaStream_t stream) {
    launch(add_from_every_block<>, {kOperations, 1}, stream, tally());
    wait(stream);
  }
};

}  // namespace stratbench::overheads
