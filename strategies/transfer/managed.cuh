// managed: one pointer for both sides. Pages move when the other side touches them.
//
// Nothing moves until then, so the job is done only when the receiver has touched every page. Each
// touch of an absent page is a fault that the driver serves.
//
// Pays when only a small, unknown part of the data is used, or when convenience is what counts.
#pragma once

#include <stratbench/core/device.cuh>
#include <stratbench/core/launch.cuh>
#include <stratbench/transfer/job.hpp>

namespace stratbench::transfer {

inline constexpr size_t kPageBytes = 4096;

template <int = 0>
__global__ void touch_pages(const volatile char* data, size_t bytes) {
  if (grid_thread() * kPageBytes < bytes) static_cast<void>(+data[grid_thread() * kPageBytes]);
}

class Managed : Requires<needs::managed_memory> {
 public:
  static constexpr Info info{"managed", "Managed memory, moved by page faults",
                             needs::managed_memory, gives_up::own_buffer};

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

  void enqueue_move(Direction direction, cudaStream_t stream) const {
    const bool to_host = direction == Direction::to_host;
#if CUDART_VERSION >= 13000
    const cudaMemLocation place{to_host ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice,
                                current_device()};
    STRATBENCH_CHECK(cudaMemPrefetchAsync(memory_.data(), memory_.bytes(), place, 0, stream));
#else
    const int place = to_host ? cudaCpuDeviceId : current_device();
    STRATBENCH_CHECK(cudaMemPrefetchAsync(memory_.data(), memory_.bytes(), place, stream));
#endif
  }

 protected:
  Direction direction_;

 private:
  Buffer<char, Memory::managed> memory_;
};

}  // namespace stratbench::transfer
