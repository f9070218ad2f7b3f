// managed_prefetch: managed memory, moved in bulk by cudaMemPrefetchAsync before it is touched.
//
// The faults are gone, but the driver still has to unmap and map every page.
//
// It pays over `managed` for all but the smallest sizes.
#pragma once

#include <stratbench/transfer/managed.cuh>

namespace stratbench::transfer {

struct ManagedPrefetch : Managed {
  static constexpr Info info = as_rival({"managed_prefetch", "Managed memory, prefetched",
                                         needs::managed_memory, gives_up::own_buffer});
  using Managed::Managed;

  void run(cudaStream_t stream) {
    prefetch_async(memory_.data(), memory_.bytes(), direction_, stream);
    // The receiver touches every page, as in `managed`, but now finds them all present.
    Managed::run(stream);
  }
};

}  // namespace stratbench::transfer
