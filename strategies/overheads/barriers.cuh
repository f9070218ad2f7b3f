// A barrier over a grid with a block on each multiprocessor, over a cluster, and over one block.
//
// The warps take turns to add to the tally without atomics, so a barrier that did not hold them
// apart would lose counts. A turn comes only every 256 barriers, to keep its cost out of the price.
#pragma once

#include <stratbench/overheads/probe.cuh>

#include <cooperative_groups.h>

namespace stratbench::overheads {

template <LaunchKind Kind>
__device__ void barrier() {
  if constexpr (Kind == LaunchKind::cooperative) {
    cooperative_groups::this_grid().sync();
  } else if constexpr (Kind == LaunchKind::one_cluster) {
#if __CUDA_ARCH__ >= 900
    cooperative_groups::this_cluster().sync();
#endif
  } else {
    __syncthreads();
  }
}

template <LaunchKind Kind>
__global__ void count_barriers(Tally* tally, int barriers) {
  constexpr int kBetweenTurns = 256;
  for (int turn = 0; turn < barriers / kBetweenTurns; ++turn) {
    if (blockIdx.x == turn % gridDim.x && threadIdx.x == turn * kWarp % blockDim.x) {
      *tally += kBetweenTurns;
    }
#pragma unroll 16
    for (int i = 0; i < kBetweenTurns; ++i) barrier<Kind>();
  }
}

template <LaunchKind Kind, int Count>
class Barriers : public Counted<Count> {
 public:
  explicit Barriers(int blocks) : shape_{blocks, 256, 0, Kind} {}

  void run(cudaStream_t stream) {
    launch(count_barriers<Kind>, shape_, stream, this->tally(), Count);
    wait(stream);
  }

 private:
  Shape shape_;
};

struct GridBarrier : Requires<needs::cooperative_launch>, Barriers<LaunchKind::cooperative, 1024> {
  static constexpr Info info{"grid_barrier", "grid.sync(), with one block per multiprocessor",
                             needs::cooperative_launch};
  explicit GridBarrier(Job) : Barriers(multiprocessors()) {}
};

struct ClusterBarrier : Requires<needs::clusters>, Barriers<LaunchKind::one_cluster, 4096> {
  static constexpr Info info{"cluster_barrier", "cluster.sync(), up to 8 blocks", needs::clusters};
  explicit ClusterBarrier(Job)
      : Barriers(std::min(8, largest_cluster(count_barriers<LaunchKind::one_cluster>, 256))) {}
};

struct BlockBarrier : Barriers<LaunchKind::plain, 65536> {
  static constexpr Info info{"block_barrier", "__syncthreads(), 256 threads"};
  explicit BlockBarrier(Job) : Barriers(1) {}
};

}  // namespace stratbench::overheads
