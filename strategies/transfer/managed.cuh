// managed: one pointer for both sides. Pages move when the other side touches them.
//
// Nothing moves until then, so the job is done only when the receiver has touched every page. Each
// touch of an absent page is a fault that the driver serves.
//
// It pays when only a small, unknown part of the data is used, or when convenience is what counts.
#pragma once

#include <stratbench/core/device.cuh>
#include <stratbench/core/launch.cuh>
#include <stratbench/transfer/prefetch.hpp>

namespace stratbench::transfer {

inline constexpr size_t kPageBytes = 4096;

template <int = 0>
__global__ void touch_pages(const volatile char* data, size_t bytes) {
  if (grid_thread() * kPageBytes < bytes) static_cast<void>(+data[grid_thread() * kPageBytes]);
}

class Managed : Requires<needs::managed_memory> {
 public:
  static constexpr Info info = as_rival({"managed", "Managed memory, moved by page faults",
                                         needs::managed_memory, gives_up::own_buffer});

  explicit Managed(const Job& job) : direction_(job.direction), memory_(job.bytes) {}

  [[nodiscard]] char* host() const { return memory_.data(); }
  [[nodiscard]] char* device() const { return memory_.data(); }

  void run(cudaStream_t stream) {
    const volatile char* const data = memory_.data();
    if (direction_ == Direction::to_host) {
      wait(stream);
      for (size_t byte = 0; byte < memory_.bytes(); byte += kPageBytes)
        static_cast<void>(+data[byte]);
    } else {
      const auto grid = static_cast<int>(memory_.bytes() / kPageBytes / 256 + 1);
      launch(touch_pages<>, {grid, 256}, stream, data, memory_.bytes());
      wait(stream);
    }
  }

  void reverse() { direction_ = opposite(direction_); }

  /// Puts the pages on one side, for instance before a run that is to fetch them from there.
  void enqueue_move(Direction direction, cudaStream_t stream) const {
    prefetch_async(memory_.data(), memory_.bytes(), direction, stream);
  }

 protected:
  Direction direction_;
  Buffer<char, Memory::managed> memory_;
};

}  // namespace stratbench::transfer
