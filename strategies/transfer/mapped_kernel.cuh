// mapped_kernel: a kernel reads or writes pinned memory itself, in 16-byte words.
//
// It starts no sooner than the copy engine, and occupies multiprocessors meanwhile.
//
// It pays when the kernel that makes or uses the data can do this itself, which saves the copy
// whole.
#pragma once

#include <stratbench/core/device.cuh>
#include <stratbench/core/launch.cuh>
#include <stratbench/transfer/job.hpp>

namespace stratbench::transfer {

template <int = 0>
__global__ void copy_bytes(char* __restrict__ to, const char* __restrict__ from, size_t bytes) {
  const size_t words = bytes / sizeof(uint4);
  for (size_t i = grid_thread(); i < words; i += grid_threads()) {
    reinterpret_cast<uint4*>(to)[i] = reinterpret_cast<const uint4*>(from)[i];
  }
  const size_t left_over = words * sizeof(uint4) + grid_thread();
  if (left_over < bytes) to[left_over] = from[left_over];
}

class MappedKernel : public CopyThrough<Memory::pinned> {
 public:
  static constexpr Info info{"mapped_kernel", "A kernel that reads or writes mapped memory",
                             needs::nothing, gives_up::own_buffer};

  explicit MappedKernel(const Job& job)
      : CopyThrough(job), shape_{grid_for(copy_bytes<>, job.bytes / sizeof(uint4), 256), 256} {}

  void run(cudaStream_t stream) {
    enqueue(stream);
    wait(stream);
  }

  void enqueue(cudaStream_t stream) const {
    launch(copy_bytes<>, shape_, stream, job_.to(), job_.from(), job_.bytes);
  }

 private:
  Shape shape_;
};

}  // namespace stratbench::transfer
