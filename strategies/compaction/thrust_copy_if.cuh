// thrust_copy_if: `thrust::copy_if` with a caching allocator.
//
// It keeps order, and is the least code. A filter's values are selected where they lie. Any other
// problem is first solved into a padded array, which is written and read again in full.
//
// It pays for a filter, or when the solver takes far longer than a pass over the padded array.
#pragma once

#include <stratbench/compaction/padded_places.cuh>
#include <stratbench/core/thrust_pool.cuh>

#include <thrust/copy.h>
#include <thrust/execution_policy.h>

#include <memory>
#include <optional>

namespace stratbench::compaction {

struct IsTrue {
  __host__ __device__ bool operator()(bool flag) const { return flag; }
};

template <class Problem>
class ThrustCopyIf {
 public:
  static constexpr Info info = as_rival(
      {"thrust_copy_if", "thrust::copy_if", needs::nothing, gives_up::nothing, block_knob()});

  explicit ThrustCopyIf(const Job<Problem>& job, int block = info.knob.preset) : delivery_(job) {
    if (!kIsFilter<Problem>) places_.emplace(job.problem, info.knob.checked(block));
  }

  uint64_t run(cudaStream_t stream) {
    const auto policy = thrust::cuda::par(pool_.get()).on(stream);
    if constexpr (kIsFilter<Problem>) {
      const Problem& problem = delivery_.job.problem;
      const auto select = [&](auto output) {
        return thrust::copy_if(policy, problem.values(), problem.values() + problem.size(), output,
                               Keeps<Problem>{problem}) -
               output;
      };
      return delivery_.finish(with_filter_output(problem, delivery_.on_device(), select), stream);
    } else {
      places_->enqueue(stream);
      const auto end = thrust::copy_if(policy, places_->tagged(),
                                       places_->tagged() + places_->size(), places_->filled(),
                                       BoundedOutputOf<Problem>{delivery_.on_device()}, IsTrue{});
      places_->throw_if_dropped();
      return delivery_.finish(end.position, stream);
    }
  }

  void rebind(const Job<Problem>& job) {
    delivery_.job.rebind(job);
    if (places_) places_->rebind(job.problem);
  }

 private:
  std::optional<PaddedPlaces<Problem>> places_;
  Delivery<Problem> delivery_;
  std::unique_ptr<ThrustPool> pool_ = std::make_unique<ThrustPool>();
};

}  // namespace stratbench::compaction
