// register_in_place: the caller's ordinary buffer is pinned, copied and released, all in the job.
//
// The copy runs at the link's speed, but the kernel's work on each page is paid every time.
//
// It pays for large buffers where pinning is quick, as it is with huge pages.
#pragma once

#include <stratbench/core/device.cuh>
#include <stratbench/transfer/job.hpp>

namespace stratbench::transfer {

struct RegisterInPlace : Requires<needs::host_registration>, PlainCopy {
  static constexpr Info info =
      as_rival({"register_in_place", "Pinning the ordinary buffer for the one copy",
                needs::host_registration});

  explicit RegisterInPlace(const Job& job) : PlainCopy(job) {}

  void run(cudaStream_t stream) {
    STRATBENCH_CHECK(cudaHostRegister(job_.host, job_.bytes, cudaHostRegisterDefault));
    const Owned<void*, cudaHostUnregister> registration(job_.host);
    STRATBENCH_CHECK(
        cudaMemcpyAsync(job_.to(), job_.from(), job_.bytes, cudaMemcpyDefault, stream));
    STRATBENCH_CHECK(cudaStreamSynchronize(stream));
  }
};

}  // namespace stratbench::transfer
