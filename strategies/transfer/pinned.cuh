// pinned: cudaMemcpy on page-locked memory, which the copy engine reaches directly.
//
// Locking the pages costs more than a pageable copy of them, but only once.
//
// It pays when the same buffer is copied several times and you can choose where it is allocated.
#pragma once

#include <stratbench/transfer/job.hpp>

namespace stratbench::transfer {

class Pinned : public PlainCopy {
 public:
  static constexpr Info info =
      as_rival({"pinned", "cudaMemcpy on pinned memory", needs::nothing, gives_up::own_buffer});

  explicit Pinned(const Job& job) : PlainCopy(job) {
    void* memory = nullptr;
    STRATBENCH_CHECK(cudaHostAlloc(&memory, job.bytes, cudaHostAllocMapped));
    memory_.reset(memory);
    job_.host = static_cast<char*>(memory);
  }

  void run(cudaStream_t stream) {
    enqueue(stream);
    wait(stream);
  }

  void enqueue(cudaStream_t stream) const {
    STRATBENCH_CHECK(
        cudaMemcpyAsync(job_.to(), job_.from(), job_.bytes, cudaMemcpyDefault, stream));
  }

  void rebind(const Job& job) { rebind_device(job); }

 private:
  Owned<void*, cudaFreeHost> memory_;
};

}  // namespace stratbench::transfer
