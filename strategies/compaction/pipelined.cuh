// pipelined: the items are solved in chunks, and each chunk's records are copied on a second stream
// while the next chunk is solved.
//
// A one-thread kernel reports the count after each chunk. A copy of the count would queue behind
// the large copies.
//
// It pays for tens of MiB to the host, where the copy engine is a little quicker than mapped
// stores.
#pragma once

#include <stratbench/compaction/block_atomic.cuh>

#include <vector>

namespace stratbench::compaction {

template <int = 0>
__global__ void report_count(const Count* count, Count* to_host) {
  *to_host = *count;
}

template <class Problem>
class Pipelined : public Delivering<Problem> {
  using Delivering<Problem>::delivery_;
  static constexpr int kBlock = kTileKnob.preset;
  static constexpr size_t kTileItems = kBlock * Tile<Problem>::kItemsPerThread;

 public:
  static constexpr Info info{"pipelined",
                             "Chunks, each copied while the next is solved",
                             needs::nothing,
                             gives_up::order,
                             {"chunks", 16, 1, 1024}};

  explicit Pipelined(const Job<Problem>& job, int chunks = info.knob.preset)
      : Delivering<Problem>(job),
        ends_(info.knob.checked(chunks)),
        whole_(
            Tile<Problem>::shape(reserve_by_block<Watched<Problem>>, job.problem.size(), kBlock)),
        // A chunk too small to fill the GPU would only add launches.
        blocks_(std::max<int>(
            ceil_div(whole_.grid, chunks),
            resident_blocks(reserve_by_block<Watched<Problem>>, kBlock, whole_.shared_bytes))),
        solved_(ceil_div(whole_.grid, blocks_)) {
    if (job.target == Target::device) throw Unsupported("its output is on the host");
  }

  uint64_t run(cudaStream_t stream) {
    const Job<Problem>& job = delivery_.job;
    counter_.enqueue_zero(stream);
    uint64_t copied = 0;
    // Two chunks are kept queued, so that the first copy does not wait for all the launches.
    for (size_t chunk = 0; chunk < solved_.size() + 2; ++chunk) {
      if (chunk >= 2) {
        solved_[chunk - 2].wait();
        const uint64_t end = std::min<uint64_t>(ends_[chunk - 2], job.output.capacity);
        copy_async(job.output.records + copied, delivery_.on_device().records + copied,
                   end - copied, copies_);
        copied = end;
      }
      if (chunk < solved_.size()) enqueue_chunk(chunk, stream);
    }
    wait(copies_);
    delivery_.throw_if_dropped();
    return job.checked(ends_[solved_.size() - 1]);
  }

 private:
  void enqueue_chunk(size_t chunk, cudaStream_t stream) {
    const Problem& problem = delivery_.job.problem;
    const size_t first = chunk * blocks_ * kTileItems;
    const int grid = std::min(blocks_, blocks_for(problem.size() - first, kTileItems));
    launch(reserve_by_block<Watched<Problem>>, {grid, kBlock, whole_.shared_bytes}, stream,
           delivery_.watched(), first, problem.size(), delivery_.on_device(), counter_.data());
    launch(report_count<>, {}, stream, counter_.data(), &ends_[chunk]);
    solved_[chunk].record(stream);
  }

  PinnedBuffer<Count> ends_;
  Shape whole_;
  int blocks_;
  std::vector<Event> solved_;
  Counter counter_;
  Stream copies_;
};

}  // namespace stratbench::compaction
