// Hands a small value to another block or to the host with no fence and no separate flag.
//
// The usual way is data, a fence, then a flag, and the fence waits a round trip. Here each 8-byte
// word holds 4 bytes of the value and the message's tag. Aligned 8-byte stores are atomic, so a
// reader that sees the tag in every word has the whole value. Nothing else is ordered by this.
#pragma once

#include <stratbench/core/buffer.hpp>
#include <stratbench/core/device.cuh>
#include <stratbench/core/ptx.cuh>
#include <stratbench/core/stream.hpp>

#include <cuda/atomic>

#include <cstdint>
#include <cstring>

namespace stratbench {

/// Spins until `ready()`, and returns false if that takes longer than `patience_ns`.
template <class Ready>
__device__ bool spin_for(uint64_t patience_ns, Ready ready) {
  // Reading the timer is slow, so a short wait never does.
  for (int spin = 0; spin < 64; ++spin) {
    if (ready()) return true;
  }
  const uint64_t start = device_nanoseconds();
  while (!ready()) {
    if (device_nanoseconds() - start > patience_ns) return false;
  }
  return true;
}

/// Spins for another block, which must be running already. A debugger may stop that for any time.
template <class Ready>
__device__ void wait_for_block(Ready ready) {
  while (!ready()) {
  }
}

/// One message's place, zeroed before first use. Successive messages need different, non-zero tags.
template <class T, cuda::thread_scope Scope>
class TaggedSlot {
 public:
  __host__ __device__ void post(const T& value, uint32_t tag) {
    uint32_t pieces[kWords] = {};
    memcpy(pieces, &value, sizeof(T));
    for (size_t i = 0; i < kWords; ++i) {
      Word(words_[i]).store(uint64_t{tag} << 32U | pieces[i], cuda::memory_order_relaxed);
    }
  }

  /// Returns whether the message with this tag has arrived whole. If not, `value` is garbage.
  __host__ __device__ bool try_read(T& value, uint32_t tag) {
    uint32_t pieces[kWords];
    bool whole = true;
    for (size_t i = 0; i < kWords; ++i) {
      const uint64_t word = Word(words_[i]).load(cuda::memory_order_relaxed);
      pieces[i] = static_cast<uint32_t>(word);
      whole &= word >> 32U == tag;
    }
    memcpy(static_cast<void*>(&value), pieces, sizeof(T));
    return whole;
  }

 private:
  using Word = cuda::atomic_ref<uint64_t, Scope>;
  static constexpr size_t kWords = ceil_div(sizeof(T), sizeof(uint32_t));
  uint64_t words_[kWords];
};

/// A kernel's answer to the host, in mapped memory. Polling it beats waiting for the kernel's end.
template <class T>
class Mailbox {
  using Slot = TaggedSlot<T, cuda::thread_scope_system>;

 public:
  /// Given to a kernel, of which one thread calls `send` once.
  struct Reply {
    Slot* slot;
    uint32_t tag;
    T* on_device = nullptr;

    __device__ void send(const T& value) const {
      if (on_device != nullptr) {
        *on_device = value;
      } else {
        slot->post(value, tag);
      }
    }
  };

  /// For an answer that later kernels read, and the host does not wait for.
  static Reply leave_at(T* on_device) { return {nullptr, 0, on_device}; }

  Reply expect() { return {slot_.data(), ++tag_}; }

  T receive(cudaStream_t stream) const {
    T value{};
    spin_until([&] { return slot_[0].try_read(value, tag_); }, stream);
    return value;
  }

 private:
  PinnedBuffer<Slot> slot_ = PinnedBuffer<Slot>::zeroed(1);
  uint32_t tag_ = 0;
};

}  // namespace stratbench
