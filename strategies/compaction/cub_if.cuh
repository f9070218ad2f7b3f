// cub_if: `cub::DeviceSelect::If` straight on a filter's input, with scratch allocated once and the
// count written to mapped memory.
//
// It keeps order, and reads each value once.
//
// It pays whenever the job is to keep some of an array, and you want no kernel of your own.
#pragma once

#include <stratbench/compaction/delivery.cuh>
#include <stratbench/compaction/library_iterators.cuh>

#include <cub/device/device_select.cuh>

namespace stratbench::compaction {

template <class Problem>
class CubIf : public Delivering<Problem> {
  using Delivering<Problem>::delivery_;

 public:
  static constexpr Info info =
      for_problems_with("an array of which some values are kept",
                        as_rival({"cub_if", "cub::DeviceSelect::If on the input"}));

  explicit CubIf(const Job<Problem>& job) : Delivering<Problem>(filters_only(job)) {
    // Without scratch, CUB only reports how much it wants.
    scratch_ = DeviceBuffer<char>(select(nullptr, nullptr));
  }

  uint64_t run(cudaStream_t stream) {
    select(count_.data(), stream);
    wait(stream);
    return delivery_.finish(count_[0], stream);
  }

  const Count* enqueue(cudaStream_t stream) {
    select(delivery_.count_on_device(), stream);
    return delivery_.count_on_device();
  }

 private:
  static const Job<Problem>& filters_only(const Job<Problem>& job) {
    if (!kIsFilter<Problem>) throw Unsupported("the problem is no filter (values and keeps)");
    refuse_if_too_many_for_cub(job.problem.size());
    return job;
  }

  size_t select([[maybe_unused]] Count* count, [[maybe_unused]] cudaStream_t stream) {
    size_t bytes = scratch_.size();
    if constexpr (kIsFilter<Problem>) {
      const Problem& problem = delivery_.job.problem;
      STRATBENCH_CHECK(with_filter_output(problem, delivery_.on_device(), [&](auto output) {
        return cub::DeviceSelect::If(scratch_.data(), bytes, problem.values(), output, count,
                                     problem.size(), Keeps<Problem>{problem}, stream);
      }));
    }
    return bytes;
  }

  PinnedBuffer<Count> count_{1};
  DeviceBuffer<char> scratch_;
};

}  // namespace stratbench::compaction
