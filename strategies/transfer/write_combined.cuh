// write_combined: pinned memory that the CPU does not cache, so the link need not snoop its caches.
//
// Reading it from the CPU is very slow, so it serves only uploads.
//
// It pays on platforms where snooping limits the link. On others it equals `pinned`.
#pragma once

#include <stratbench/transfer/job.hpp>

namespace stratbench::transfer {

class WriteCombined : public PlainCopy {
 public:
  static constexpr Info info = as_rival({"write_combined", "cudaMemcpy from write-combined memory",
                                         needs::nothing, gives_up::own_buffer});

  explicit WriteCombined(const Job& job) : PlainCopy(job) {
    if (job.direction == Direction::to_host) throw Unsupported("it is for uploads only");
    void* memory = nullptr;
    STRATBENCH_CHECK(
        cudaHostAlloc(&memory, job.bytes, cudaHostAllocMapped | cudaHostAllocWriteCombined));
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
