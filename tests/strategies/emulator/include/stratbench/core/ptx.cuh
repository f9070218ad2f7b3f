// Stands in for the strategies' header of the same name.
#pragma once

#include <emulator.hpp>

#include <cstring>

namespace stratbench {

inline uint64_t device_nanoseconds() { return emulator::nanoseconds(); }
inline double rough_reciprocal(double value) { return (1 + 0x1p-20) / value; }
inline void sync_named_barrier(int threads) { emulator::sync_some_of_block(threads); }

/// A store or a copy lands whole, after others have had a turn.
class ByteBarrier {
 public:
  void initialise() { *this = {}; }

  void expect(unsigned bytes) {
    if (is_announced_ != 0) emulator::fault("a phase of an mbarrier was announced twice");
    is_announced_ = 1;
    count(static_cast<int>(bytes));
  }

  void wait(unsigned phase) const {
    while (phase_ % 2 == phase % 2) emulator::yield();
    if (phase_ != phase + 1) emulator::fault("a thread waited for another phase of an mbarrier");
  }

  void wait_for_cluster(unsigned phase) const { wait(phase); }

  void store_in(unsigned block, double* place, double value) {
    emulator::yield();
    *static_cast<double*>(emulator::in_shared_memory_of(block, place)) = value;
    static_cast<ByteBarrier*>(emulator::in_shared_memory_of(block, this))->count(-8);
  }

  void copy_in(void* to, const void* from, unsigned bytes) {
    if ((reinterpret_cast<uintptr_t>(to) | reinterpret_cast<uintptr_t>(from) | bytes) % 16 != 0) {
      emulator::fault("a bulk copy is not aligned to 16 bytes");
    }
    emulator::yield();
    std::memcpy(to, from, bytes);
    count(-static_cast<int>(bytes));
  }

  static void release_to_copies() {}

 private:
  void count(int bytes) {
    bytes_due_ += bytes;
    if (is_announced_ == 0 || bytes_due_ != 0) return;
    is_announced_ = 0;
    ++phase_;
  }

  unsigned phase_;
  int bytes_due_;
  int is_announced_;
};

}  // namespace stratbench
