// one_exchange_cluster: one_exchange_grid in one thread block cluster, with no barrier between the
// blocks at all.
//
// Each block stores its sums, and the products that others need, straight into their shared memory.
// The hardware counts the bytes as they land, and a block goes on as soon as it has all of its own.
// So an exchange is a one-way trip, where a barrier is a trip there and back.
//
// It pays up to tens of thousands of rows, if the matrix is solved often enough to repay the plan.
#pragma once

#include <stratbench/core/ptx.cuh>
#include <stratbench/reduce_loop/persistent_cluster.cuh>
#include <stratbench/solver_loop/one_exchange.cuh>

#include <cooperative_groups.h>

#include <numeric>

namespace stratbench::solver_loop {

/// Two inboxes are enough. A block cannot send for the pass after next until it has had the
/// receiver's sums of the next, and the receiver has read this pass's inbox by then.
class ClusterExchange {
  static constexpr int kMostBlocks = reduce_loop::kMostClusterBlocks;
  static constexpr int kSumPlaces = kMostBlocks * kSpread;

 public:
  static constexpr LaunchKind kLaunch = LaunchKind::one_cluster;
  /// The stores are not defined for a cluster of one block.
  static constexpr int kLeastBlocks = 2;

  /// The product of the row at `place` is ghost number `ghost` of `block`.
  struct alignas(8) Send {
    uint16_t place;
    uint16_t block;
    uint16_t ghost;
  };

  struct Links {
    const Send* sends;
    const int* send_starts;
    int places;
  };

  struct Wiring {
    Wiring(const RowPlan& plan, int rows_per_thread) : places(rows_per_thread * kRowThreads) {
      std::vector<std::vector<Send>> by_owner(plan.blocks);
      for (int block = 0; block < plan.blocks; ++block) {
        for (int i = plan.ghost_starts[block]; i < plan.ghost_starts[block + 1]; ++i) {
          const int row = plan.ghost_rows[i];
          by_owner[row / plan.rows_per_block].push_back(
              {static_cast<uint16_t>(row % plan.rows_per_block), static_cast<uint16_t>(block),
               static_cast<uint16_t>(i - plan.ghost_starts[block])});
        }
      }
      std::vector<Send> all;
      std::vector<int> starts = {0};
      for (const std::vector<Send>& of_one : by_owner) {
        all.insert(all.end(), of_one.begin(), of_one.end());
        starts.push_back(static_cast<int>(all.size()));
      }
      const size_t inbox = kSumPlaces + longest_range(plan.ghost_starts);
      shared_bytes = (places + 2 * inbox) * sizeof(double) + longest_range(starts) * sizeof(Send);
      sends = DeviceBuffer<Send>::copy_of(all);
      send_starts = DeviceBuffer<int>::copy_of(starts);
    }

    [[nodiscard]] Links links() const { return {sends.data(), send_starts.data(), places}; }

    int places;
    size_t shared_bytes;
    DeviceBuffer<Send> sends;
    DeviceBuffer<int> send_starts;
  };

  /// The plan is not known yet, so this asks for blocks that have a multiprocessor each.
  template <class Kernel>
  static int most_blocks(Kernel kernel) {
    const size_t all = shared_memory_room(kernel);
    reserve_shared_memory(kernel, all);
    return largest_cluster(kernel, kRowThreads, all);
  }

  __device__ ClusterExchange(const Links& links, const PlanView& plan, const BlockRows& block,
                             double* shared)
      : outbox_(shared),
        inboxes_(shared + links.places),
        inbox_size_(kSumPlaces + plan.most_ghosts),
        sends_(reinterpret_cast<Send*>(inboxes_ + 2 * inbox_size_)),
        send_count_(links.send_starts[blockIdx.x + 1] - links.send_starts[blockIdx.x]),
        bytes_due_((gridDim.x * kSums + block.ghosts) * sizeof(double)) {
    for (int i = threadIdx.x; i < send_count_; i += kRowThreads) {
      sends_[i] = links.sends[links.send_starts[blockIdx.x] + i];
    }
    // The places of blocks that the cluster lacks stay 0.
    if (threadIdx.x < kSumPlaces) inboxes_[threadIdx.x] = inboxes_[inbox_size_ + threadIdx.x] = 0;
    if (threadIdx.x < 2) arrivals()[threadIdx.x].initialise();
    sync_cluster();
    if (from_last() < send_count_) first_send_ = sends_[from_last()];
  }

  __device__ void offer(int k, double product) const { outbox_[place_of_row(k)] = product; }

  __device__ PassSums trade(const PassSums& mine) {
    __shared__ double scratch[kRowWarps * kSpread];
    ByteBarrier& arrival = arrivals()[++turn_ % 2];
    if (threadIdx.x == 0) arrival.expect(bytes_due_);
    share_in_block(spread_warp_sum(mine), scratch);
    // Each of the first four warps sends the block's sums to four blocks. The products are sent
    // by the last threads first.
    if (const unsigned block = threadIdx.x / kSpread; block < kMostBlocks) {
      const double of_block = spread_sum_of<kRowWarps>(scratch);
      if (block < gridDim.x && holds_a_sum(lane_id())) {
        arrival.store_in(block, inbox() + blockIdx.x * kSpread + lane_id() % kSpread, of_block);
      }
    }
    const auto send = [&](const Send& one) {
      arrival.store_in(one.block, inbox() + kSumPlaces + one.ghost, outbox_[one.place]);
    };
    if (from_last() < send_count_) send(first_send_);
#pragma unroll 1
    for (int i = from_last() + kRowThreads; i < send_count_; i += kRowThreads) send(sends_[i]);
    arrival.wait_for_cluster(turn_ / 2);
    return gathered(spread_sum_of<kMostBlocks>(inbox()));
  }

  [[nodiscard]] __device__ double ghost_product(int ghost) const {
    return inbox()[kSumPlaces + ghost];
  }

  /// No block may end while its stores are on their way.
  __device__ static void close() { sync_cluster(); }

 private:
  __device__ static ByteBarrier* arrivals() {
    __shared__ ByteBarrier both[2];
    return both;
  }

  __device__ static void sync_cluster() {
#if __CUDA_ARCH__ >= 900
    cooperative_groups::this_cluster().sync();
#endif
  }

  __device__ static int from_last() { return kRowThreads - 1 - static_cast<int>(threadIdx.x); }

  [[nodiscard]] __device__ double* inbox() const { return inboxes_ + turn_ % 2 * inbox_size_; }

  double* outbox_;
  double* inboxes_;
  int inbox_size_;
  Send* sends_;
  Send first_send_{};  ///< Most threads have no other, and a load would delay it.
  int send_count_;
  unsigned bytes_due_;
  unsigned turn_ = ~0U;  ///< The first trade makes it 0.
};

class OneExchangeCluster : Requires<needs::clusters>, public OneExchange<ClusterExchange, 1, 3, 8> {
 public:
  static constexpr Info info = for_problems_with(
      kNeedsAPlan, {"one_exchange_cluster",
                    "One thread block cluster with the matrix on the chip",
                    needs::clusters,
                    gives_up::idle_core,
                    {"blocks", reduce_loop::kMostClusterBlocks, ClusterExchange::kLeastBlocks,
                     reduce_loop::kMostClusterBlocks}});

  /// It takes no more than `blocks`, nor more than a cluster can have on this GPU.
  explicit OneExchangeCluster(const Phased<ConjugateGradient>& loop, int blocks = info.knob.preset)
      : OneExchange(loop, info.knob.checked(blocks)) {}
};

}  // namespace stratbench::solver_loop
