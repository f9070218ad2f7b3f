// thrust_copy_if: a padded pass, then `thrust::copy_if` with a caching allocator.
//
// It keeps order, and is the least code. But the padding is written and read again in full.
//
// Pays when the solver takes far longer than a pass over the padded array.
#pragma once

#include <stratbench/compaction/padded_places.cuh>
#include <stratbench/core/caching_allocator.hpp>

#include <thrust/copy.h>
#include <thrust/execution_policy.h>

namespace stratbench::compaction {

struct IsTrue {
  __host__ __device__ bool operator()(bool flag) const { return flag; }
};

template <class Problem>
class ThrustCopyIf {
 public:
  static constexpr Info info{"thrust_copy_if", "A padded pass, then thrust::copy_if",
                             needs::nothing, gives_up::nothing, block_knob()};

  explicit ThrustCopyIf(const Job<Problem>& job, int block = info.knob.preset)
      : places_(job.problem, info.knob.checked(block)), delivery_(job) {}

  uint64_t run(cudaStream_t stream) {
    places_.enqueue(stream);
    const auto end =
        thrust::copy_if(thrust::cuda::par(allocator_).on(stream), places_.tagged(),
                        places_.tagged() + places_.size(), places_.filled(),
                        BoundedOutput<RecordOf<Problem>>{delivery_.on_device()}, IsTrue{});
    return delivery_.finish(end.position, stream);
  }

 private:
  PaddedPlaces<Problem> places_;
  Delivery<Problem> delivery_;
  CachingAllocator allocator_;
};

}  // namespace stratbench::compaction
