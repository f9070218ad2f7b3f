// count_scan_write: one kernel counts each tile's records, a scan turns the counts into places, and
// a second kernel solves again and writes.
//
// It keeps order, stores no padding, and no block waits for another. The price is solving twice.
//
// It pays when the solver is cheap and order matters.
#pragma once

#include <stratbench/compaction/delivery.cuh>
#include <stratbench/compaction/tile.cuh>

#include <cub/device/device_scan.cuh>

namespace stratbench::compaction {

template <class Problem>
__global__ __launch_bounds__(kMostTileThreads) void count_tiles(Problem problem, size_t size,
                                                                Count* totals) {
  const Tile<Problem, false> tile(problem, 0, size, blockIdx.x);
  if (threadIdx.x == 0) totals[blockIdx.x] = tile.total();
}

template <class Problem>
__global__ __launch_bounds__(kMostTileThreads,
                             2) void write_tiles(Problem problem, size_t size, const Count* ends,
                                                 OutputOf<Problem> output, Count* count) {
  const Count start = blockIdx.x == 0 ? 0 : ends[blockIdx.x - 1];
  const Count end = ends[blockIdx.x];
  if (blockIdx.x == gridDim.x - 1 && threadIdx.x == 0) *count = end;
  if (start == end) return;
  Tile<Problem>(problem, 0, size, blockIdx.x).write(output, [=] { return start; });
}

template <class Problem>
class CountScanWrite : public Delivering<Problem> {
  using Delivering<Problem>::delivery_;

 public:
  static constexpr Info info{"count_scan_write", "A counting kernel, a scan, and a writing kernel",
                             needs::nothing, gives_up::nothing, kTileKnob};

  explicit CountScanWrite(const Job<Problem>& job, int block = info.knob.preset)
      : Delivering<Problem>(job),
        shape_(Tile<Problem>::shape(write_tiles<Problem>, job.problem.size(), block)),
        ends_(shape_.grid) {
    scratch_ = DeviceBuffer<char>(scan(nullptr));
  }

  uint64_t run(cudaStream_t stream) {
    solve(count_.data(), stream);
    wait(stream);
    return delivery_.finish(count_[0], stream);
  }

  const Count* enqueue(cudaStream_t stream) {
    solve(delivery_.count_on_device(), stream);
    return delivery_.count_on_device();
  }

 private:
  void solve(Count* count, cudaStream_t stream) {
    const Problem& problem = delivery_.job.problem;
    launch(count_tiles<Watched<Problem>>, {shape_.grid, shape_.block}, stream, delivery_.watched(),
           problem.size(), ends_.data());
    scan(stream);
    launch(write_tiles<Problem>, shape_, stream, problem, problem.size(), ends_.data(),
           delivery_.on_device(), count);
  }

  size_t scan(cudaStream_t stream) {
    size_t bytes = scratch_.size();
    STRATBENCH_CHECK(cub::DeviceScan::InclusiveSum(scratch_.data(), bytes, ends_.data(),
                                                   ends_.data(), shape_.grid, stream));
    return bytes;
  }

  Shape shape_;
  DeviceBuffer<Count> ends_;
  PinnedBuffer<Count> count_{1};
  DeviceBuffer<char> scratch_;
};

}  // namespace stratbench::compaction
