// Sees the launches and waits of a user's code as it is. The linker's --wrap sends them here.
//
// The default stream cannot be captured, and neither can a wait. To time the GPU's part of such
// code in a graph, its launches are sent to the capturing stream, and its waits are left out. No
// run whose whole time is reported is changed in this way.
#pragma once

#include <cuda_runtime_api.h>

namespace stratbench::bench {

/// The threads of all kernels that this thread has launched, other than through a shared library.
double threads_launched();

/// While one lives, this thread's waits return at once. Code that waits on and on for a flag, which
/// now never changes, gets an exception.
class Detour {
 public:
  /// If there is a `target`, it takes the default stream's launches and memsets.
  explicit Detour(cudaStream_t target);
  Detour(const Detour&) = delete;
  Detour& operator=(const Detour&) = delete;
  ~Detour();

  cudaStream_t target;
  int skipped_waits = 0;
};

}  // namespace stratbench::bench
