// cub_scan: one `cub::DeviceScan` does it all, with no padding and no kernel of your own.
//
// Its input iterator solves an item and gives the number of records. Its output iterator is handed
// the running total, solves the item again, and writes the records just below that position. The
// lowest bit of the total says whether the item has any, so that the others are solved only once.
//
// It pays when order matters, the solver is cheap, and the code should be a library's.
#pragma once

#include <stratbench/compaction/delivery.cuh>
#include <stratbench/compaction/library_iterators.cuh>

#include <cub/device/device_scan.cuh>

namespace stratbench::compaction {

template <class Problem, class Total>
struct CountRecords {
  Problem problem;

  __host__ __device__ Total operator()(size_t item) const {
    const Total count = found_by(problem, item, item + 1).count();
    return 2 * count + (count > 0);
  }
};

/// Adds the counts, and keeps the later item's lowest bit.
struct AddKeepingFlag {
  template <class Total>
  __host__ __device__ Total operator()(Total earlier, Total later) const {
    return (earlier & ~Total{1}) + later;
  }
};

template <class Problem, class Total>
struct WriteRecords {
  using Entry = Total;

  Problem problem;
  size_t size;
  OutputOf<Problem> output;
  Count* count;

  __host__ __device__ void put(size_t item, Total total) const {
    const Total end = total / 2;
    if (item == size - 1) *count = end;
    if (total % 2 == 0) return;
    const auto found = found_by(problem, item, size);
    output.put_all(end - found.count(), item, found);
  }
};

template <class Problem>
class CubScan : public Delivering<Problem> {
  using Delivering<Problem>::delivery_;

 public:
  static constexpr Info info = as_rival({"cub_scan", "One cub::DeviceScan that counts and writes"});

  explicit CubScan(const Job<Problem>& job) : Delivering<Problem>(job) {
    refuse_if_too_many_for_cub(job.problem.size());
    // Without scratch, CUB only reports how much it wants.
    scratch_ = DeviceBuffer<char>(scan(nullptr, nullptr));
  }

  uint64_t run(cudaStream_t stream) {
    scan(count_.data(), stream);
    wait(stream);
    return delivery_.finish(count_[0], stream);
  }

  const Count* enqueue(cudaStream_t stream) {
    scan(delivery_.count_on_device(), stream);
    return delivery_.count_on_device();
  }

 private:
  /// A scan of 32-bit numbers is quicker, so it is used wherever the total must fit.
  size_t scan(Count* count, cudaStream_t stream) {
    const bool fits = delivery_.job.problem.size() <= INT32_MAX / Problem::kMost;
    return fits ? scan_as<uint32_t>(count, stream) : scan_as<uint64_t>(count, stream);
  }

  template <class Total>
  size_t scan_as(Count* count, cudaStream_t stream) {
    const Problem& problem = delivery_.job.problem;
    const auto counts = tabulated_input(CountRecords<Watched<Problem>, Total>{delivery_.watched()});
    const TabulatingOutput<WriteRecords<Problem, Total>> ends{
        {problem, problem.size(), delivery_.on_device(), count}};
    size_t bytes = scratch_.size();
    STRATBENCH_CHECK(cub::DeviceScan::InclusiveScan(scratch_.data(), bytes, counts, ends,
                                                    AddKeepingFlag{},
                                                    static_cast<Total>(problem.size()), stream));
    return bytes;
  }

  PinnedBuffer<Count> count_ = PinnedBuffer<Count>::zeroed(1);
  DeviceBuffer<char> scratch_;
};

}  // namespace stratbench::compaction
