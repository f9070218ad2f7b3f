// threaded_relay: several cores relay pieces between the ordinary buffer and small pinned ones.
//
// This is what the driver does for `pageable`, on more than one core. Each thread has a stream and
// two pinned pieces, so the link fills one while the thread's memcpy empties the other.
//
// It pays from a few MiB up, when the buffer has to be an ordinary one and there are cores to
// spare.
#pragma once

#include <stratbench/core/device.cuh>
#include <stratbench/core/thread_team.hpp>
#include <stratbench/transfer/job.hpp>

#include <cstring>
#include <vector>

namespace stratbench::transfer {

class ThreadedRelay : public PlainCopy {
 public:
  static constexpr Info info{"threaded_relay",
                             "Threads that relay pieces through pinned buffers",
                             needs::nothing,
                             gives_up::idle_core,
                             {"threads", 12, 1, 256}};

  explicit ThreadedRelay(const Job& job, int threads = info.knob.preset)
      : PlainCopy(job),
        team_(std::min(info.knob.checked(threads), threads_for(job.bytes, kLeastPiece))),
        piece_(std::clamp<size_t>(job.bytes / team_.size() / 8 / 4096 * 4096, kLeastPiece,
                                  kMostPiece)),
        pinned_(2 * piece_ * team_.size()),
        lanes_(team_.size()) {}

  void run(cudaStream_t stream) {
    wait(stream);
    const int device = current_device();
    next_ = 0;
    team_.run([&](int member) {
      STRATBENCH_CHECK(cudaSetDevice(device));
      char* const pinned = pinned_.data() + 2 * piece_ * member;
      job_.direction == Direction::to_host ? download(lanes_[member], pinned)
                                           : upload(lanes_[member], pinned);
    });
  }

 private:
  static constexpr size_t kLeastPiece = 256 << 10;
  static constexpr size_t kMostPiece = 2 << 20;

  struct Lane {
    Stream stream;
    Event crossed[2];
  };

  struct Piece {
    size_t offset = 0;
    size_t bytes = 0;
  };

  /// Pieces go to whoever is free, so that one slow core does not hold up the end.
  Piece take() {
    const size_t offset = std::min(next_.fetch_add(piece_), job_.bytes);
    return {offset, std::min(piece_, job_.bytes - offset)};
  }

  void download(const Lane& lane, char* pinned) {
    Piece arriving;
    int half = 0;
    do {
      const Piece next = take();
      if (next.bytes > 0) {
        copy_async(pinned + half * piece_, job_.device + next.offset, next.bytes, lane.stream);
        lane.crossed[half].record(lane.stream);
      }
      half ^= 1;
      if (arriving.bytes > 0) {
        lane.crossed[half].wait();
        std::memcpy(job_.host + arriving.offset, pinned + half * piece_, arriving.bytes);
      }
      arriving = next;
    } while (arriving.bytes > 0);
  }

  void upload(const Lane& lane, char* pinned) {
    int half = 0;
    for (Piece piece = take(); piece.bytes > 0; piece = take(), half ^= 1) {
      lane.crossed[half].wait();
      std::memcpy(pinned + half * piece_, job_.host + piece.offset, piece.bytes);
      copy_async(job_.device + piece.offset, pinned + half * piece_, piece.bytes, lane.stream);
      lane.crossed[half].record(lane.stream);
    }
    wait(lane.stream);
  }

  ThreadTeam team_;
  size_t piece_;
  PinnedBuffer<char> pinned_;
  std::vector<Lane> lanes_;
  std::atomic<size_t> next_{0};
};

}  // namespace stratbench::transfer
