// The call of CUB that `cub` and `cub_graph` share.
#pragma once

#include <stratbench/core/error.hpp>

#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <cub/device/device_reduce.cuh>
#include <cub/version.cuh>
#include <cuda/std/functional>

namespace stratbench::reduce_loop {

/// Queues the sum of `term(i)` for all i below `count`, and returns the bytes of scratch that this
/// takes. Without scratch, it only returns them.
template <class Sum, class Term, class Output>
size_t sum_with_cub(void* scratch, size_t bytes, Term term, size_t count, Output total,
                    cudaStream_t stream) {
  const thrust::counting_iterator<size_t> indices(0);
#if CUB_VERSION >= 200400
  STRATBENCH_CHECK(cub::DeviceReduce::TransformReduce(scratch, bytes, indices, total, count,
                                                      cuda::std::plus<Sum>{}, term, Sum{}, stream));
#else
  // The CUB of CUDA 12.4 has no TransformReduce.
  const thrust::transform_iterator<Term, thrust::counting_iterator<size_t>, Sum, Sum> terms(indices,
                                                                                            term);
  STRATBENCH_CHECK(cub::DeviceReduce::Reduce(scratch, bytes, terms, total, count,
                                             cuda::std::plus<Sum>{}, Sum{}, stream));
#endif
  return bytes;
}

}  // namespace stratbench::reduce_loop
