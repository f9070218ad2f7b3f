// `enqueue` and `rebind`, for the strategies of transfer, batching and overlap.
#include <stratbench/batching/batch_async.cuh>
#include <stratbench/batching/blocking_copies.cuh>
#include <stratbench/batching/cub_batched.cuh>
#include <stratbench/batching/gather_kernel.cuh>
#include <stratbench/batching/graph.cuh>
#include <stratbench/batching/memcpy_2d.cuh>
#include <stratbench/batching/packed.cuh>
#include <stratbench/batching/queued_copies.cuh>
#include <stratbench/overlap/graph.cuh>
#include <stratbench/overlap/one_stream.cuh>
#include <stratbench/overlap/serial.cuh>
#include <stratbench/overlap/streams.cuh>
#include <stratbench/overlap/zero_copy.cuh>
#include <stratbench/transfer/mapped_kernel.cuh>
#include <stratbench/transfer/pageable.cuh>
#include <stratbench/transfer/pinned.cuh>
#include <stratbench/transfer/register_in_place.cuh>
#include <stratbench/transfer/threaded_relay.cuh>
#include <stratbench/transfer/write_combined.cuh>

#include <cmath>

#include "shipping.cuh"

namespace stratbench::shipping {
namespace {

class PiecesTrial : public Trial {
  static constexpr size_t kPieces = 37;
  static constexpr size_t kBytes = 100;
  static constexpr size_t kPitch = 260;

 public:
  batching::Job job() const {
    batching::Job job{{}, kBytes, gathered_.data(), kPitch};
    for (size_t i = 0; i < kPieces; ++i) job.pieces.push_back(scattered_.device + i * kPitch);
    return job;
  }

  void prepare(uint64_t seed) const {
    for (size_t i = 0; i < kPieces * kPitch; ++i)
      scattered_.host[i] = static_cast<char>(noise(seed, i));
  }

  void expect_right() const {
    for (size_t i = 0; i < gathered_.size(); ++i) {
      ASSERT_EQ(gathered_[i], scattered_.host[i / kBytes * kPitch + i % kBytes]) << i;
    }
  }

 private:
  Both<char> scattered_ = array<char>(kPieces * kPitch);
  PinnedBuffer<char> gathered_{kPieces * kBytes};
};

TEST(Shipped, Batching) {
  using namespace batching;
  EXPECT_EQ(
      try_shipping<PiecesTrial>(StrategyList<BlockingCopies, QueuedCopies, Memcpy2D, BatchAsync,
                                             CopyGraph, CubBatched, Packed, GatherKernel>{}),
      "queued_copies memcpy_2d batch_async graph cub_batched packed gather_kernel ");
}

class ChainTrial : public Trial {
  static constexpr size_t kSize = 10007;

 public:
  overlap::Job job() const { return {input_.data(), output_.data(), kSize, {1, 2, 3}, 7}; }

  void prepare(uint64_t seed) const {
    for (size_t i = 0; i < kSize; ++i)
      input_[i] = {0, 0, 0, static_cast<float>(noise(seed, i) % 9999)};
  }

  void expect_right() const {
    for (size_t i = 0; i < kSize; ++i) ASSERT_EQ(output_[i].w, 2 * input_[i].w + 3) << i;
  }

 private:
  PinnedBuffer<float4> input_{kSize};
  PinnedBuffer<float4> output_{kSize};
};

TEST(Shipped, Overlap) {
  using namespace overlap;
  EXPECT_EQ(
      try_shipping<ChainTrial>(StrategyList<Serial, ZeroCopy, OneStream, Streams, StreamGraph>{}),
      "serial zero_copy one_stream streams graph ");
}

/// A strategy may have a host side of its own, which is known only once it is built.
class UploadTrial : public Trial {
  static constexpr size_t kBytes = 100'003;

 public:
  transfer::Job job() {
    return {ordinary_.data(), uploaded_.device, kBytes, transfer::Direction::to_device};
  }

  void prepare(uint64_t seed) {
    seed_ = seed;
    for (size_t i = 0; i < kBytes && from_ != nullptr; ++i)
      from_[i] = static_cast<char>(noise(seed, i));
  }

  template <class Strategy>
  void run(Strategy& strategy, cudaStream_t stream) {
    from_ = strategy.host();
    prepare(seed_);
    strategy.run(stream);
  }

  template <class Strategy>
  void enqueue(Strategy& strategy, cudaStream_t stream) {
    from_ = strategy.host();
    strategy.enqueue(stream);
  }

  void expect_right() const {
    for (size_t i = 0; i < kBytes; ++i)
      ASSERT_EQ(uploaded_.host[i], static_cast<char>(noise(seed_, i))) << i;
  }

 private:
  std::vector<char> ordinary_ = std::vector<char>(kBytes);
  Both<char> uploaded_ = array<char>(kBytes);
  char* from_ = nullptr;
  uint64_t seed_ = 0;
};

TEST(Shipped, Transfer) {
  using namespace transfer;
  EXPECT_EQ(try_shipping<UploadTrial>(StrategyList<Pageable, Pinned, WriteCombined, RegisterInPlace,
                                                   MappedKernel, ThreadedRelay>{}),
            "pinned write_combined mapped_kernel ");
}

}  // namespace
}  // namespace stratbench::shipping
