// Scratch memory for Thrust that is kept between calls: pass it to `thrust::cuda::par(&pool)`.
#pragma once

#include <thrust/mr/disjoint_pool.h>
#include <thrust/mr/new.h>
#include <thrust/system/cuda/memory_resource.h>

namespace stratbench {

/// "Disjoint" means that it keeps its books on the host, and so never waits for the GPU.
using ThrustPool =
    thrust::mr::disjoint_unsynchronized_pool_resource<thrust::cuda::memory_resource,
                                                      thrust::mr::new_delete_resource>;

}  // namespace stratbench
