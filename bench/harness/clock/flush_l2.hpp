// Empties the GPU's L2 cache of a strategy's data, for --cold.
#pragma once

#include <cuda_runtime_api.h>

namespace stratbench::bench {

/// Returns when the GPU is idle again.
void flush_l2(cudaStream_t stream);
/// The same without the wait. Its first call allocates.
void enqueue_flush_of_l2(cudaStream_t stream);

}  // namespace stratbench::bench
