#include <stratbench/bench/harness/clock/neighbour.hpp>
#include <stratbench/bench/harness/clock/stopwatch.hpp>
#include <stratbench/bench/harness/errors.hpp>
#include <stratbench/core/buffer.hpp>
#include <stratbench/core/device.cuh>
#include <stratbench/core/launch.cuh>
#include <stratbench/core/stream.hpp>
#include <stratbench/core/thread_team.hpp>

#include <atomic>
#include <cmath>
#include <numeric>
#include <optional>

namespace stratbench::bench {
namespace {

constexpr double kPieceSeconds = 250e-6;
/// With this many, the feeding thread may lose its core for a millisecond.
constexpr int kQueuedPieces = 8;

/// A piece's number, of which only differences are used, so it may wrap.
using Mark = uint8_t;

__global__ void keep_busy(int steps, float one, const volatile int* is_cancelled, Mark mark,
                          volatile Mark* begun) {
  if (grid_thread() == 0) *begun = mark;
  if (*is_cancelled != 0) return;
  float value = one;
#pragma unroll 16
  for (int step = 0; step < steps; ++step) value = fmaf(value, one, one);
  // This never holds, but the compiler cannot know that, and so keeps the loop.
  if (value < 0) *begun = 0;
}

/// The neighbour's stream, and the work that it is given.
class Pieces {
  static constexpr int kBlock = 256;
  static constexpr int kWaves = 10;
  static constexpr size_t kMostBytes = size_t{32} << 20U;

 public:
  explicit Pieces(Neighbour::Kind kind) : copies_(kind == Neighbour::Kind::copy) {
    std::vector<Mark> marks(marks_.size());
    std::iota(marks.begin(), marks.end(), 0);
    marks_.assign(marks.data());
  }

  void scale(double factor) {
    size_ = std::clamp<size_t>(std::llround(factor * static_cast<double>(size_)), 1, kMostBytes);
  }

  void enqueue(Mark mark) const {
    if (copies_) {
      copy_async(begun_.data(), marks_.data() + mark, 1, stream_);
      copy_async(on_device_.data(), on_host_.data(), size_, stream_);
      copy_async(on_host_.data(), on_device_.data(), size_, stream_);
    } else {
      launch(keep_busy, shape_, stream_, static_cast<int>(size_), 1.0F, is_cancelled_.data(), mark,
             begun_.data());
    }
    // Under WSL2, the driver may hold work back until it is asked about it.
    cudaStreamQuery(stream_);
  }

  [[nodiscard]] Mark last_begun() const { return *static_cast<volatile Mark*>(begun_.data()); }

  /// Kernels that are still queued return at once. Copies have to be waited for.
  void drain() const {
    constexpr int kYes = 1;
    constexpr int kNo = 0;
    is_cancelled_.assign(&kYes);
    wait(stream_);
    is_cancelled_.assign(&kNo);
    begun_[0] = 0;
  }

 private:
  bool copies_;
  size_t size_ = copies_ ? kMostBytes / 16 : 1024;  ///< Bytes of a copy, or steps of a thread.
  Stream stream_;
  Shape shape_{kWaves * resident_blocks(keep_busy, kBlock), kBlock};
  PinnedBuffer<Mark> begun_ = PinnedBuffer<Mark>::zeroed(1);
  DeviceBuffer<Mark> marks_{256};
  DeviceBuffer<int> is_cancelled_ = DeviceBuffer<int>::zeroed(1);
  PinnedBuffer<char> on_host_ = PinnedBuffer<char>::zeroed(copies_ ? kMostBytes : 0);
  DeviceBuffer<char> on_device_{on_host_.size()};
};

}  // namespace

class Neighbour::Feeder {
 public:
  /// From the beginning of a piece before the run to the beginning of one after it.
  struct Span {
    double seconds = 0;
    int64_t pieces = 0;
    int late_pieces = 0;
  };

  Feeder(Kind kind, double most_seconds) : pieces_(kind), most_seconds_(most_seconds) {
    if (team_.size() < 2) throw Unsupported("the system refuses a thread to feed the neighbour");
    for (int round = 0; round < 2; ++round) pieces_.scale(kPieceSeconds / piece_seconds_now());
    piece_seconds_alone = piece_seconds_now();
  }

  Span during(const std::function<void()>& run) {
    stage_ = Stage::starting;
    Span span;
    const auto take_part = [&, device = current_device()](int member) {
      try {
        if (member == 0) return run_once_fed(run);
        STRATBENCH_CHECK(cudaSetDevice(device));
        span = feed();
      } catch (...) {
        stage_ = Stage::abandoned;
        throw;
      }
    };
    try {
      team_.run(take_part);
    } catch (...) {
      pieces_.drain();
      throw;
    }
    pieces_.drain();
    return span;
  }

  double piece_seconds_alone = 0;

 private:
  enum class Stage : uint8_t { starting, running, run_has_ended, abandoned };

  void run_once_fed(const std::function<void()>& run) {
    while (stage_ == Stage::starting) {
    }
    if (stage_ == Stage::running) run();
    stage_ = Stage::run_has_ended;
  }

  /// The least of three, since anything else on the machine can only lengthen it.
  double piece_seconds_now() {
    double least = most_seconds_;
    for (int trial = 0; trial < 3; ++trial) {
      const Span span = during([] { spin_for_seconds(12 * kPieceSeconds); });
      least = std::min(least, span.seconds / static_cast<double>(span.pieces));
    }
    return least;
  }

  /// It watches mapped memory, since polling the driver would hold up the run's own calls.
  Span feed() {
    const Stopwatch clock;
    std::optional<Span> start;
    int late_pieces = 0;
    int64_t queued = 0;
    int64_t begun = 0;
    const auto newly_begun = [&] { return static_cast<Mark>(pieces_.last_begun() - begun); };
    for (Stage stage = stage_; stage != Stage::abandoned; stage = stage_) {
      if (const Mark more = newly_begun(); more > 0) {
        begun += more;
        if (stage == Stage::run_has_ended) {
          return {clock.seconds() - start->seconds, begun - start->pieces, late_pieces};
        }
        if (!start && queued >= kQueuedPieces) {
          start = Span{clock.seconds(), begun};
          stage_ = Stage::running;
        }
      }
      if (queued - begun < kQueuedPieces) {
        pieces_.enqueue(static_cast<Mark>(++queued));
        // The piece before this one is known not to have ended only if it has not begun.
        if (start && begun + newly_begun() >= queued - 1) ++late_pieces;
      }
      if (clock.seconds() > most_seconds_) {
        throw Unsupported(text("beside the neighbour, a run takes over ", most_seconds_, " s"));
      }
    }
    return {};
  }

  Pieces pieces_;
  ThreadTeam team_{2};
  double most_seconds_;
  std::atomic<Stage> stage_{Stage::starting};
};

Neighbour::Neighbour(Kind kind, double most_seconds) : kind_(kind), most_seconds_(most_seconds) {}
Neighbour::~Neighbour() = default;

Neighbour::Report Neighbour::during(const std::function<void()>& run) {
  if (!feeder_) feeder_ = std::make_unique<Feeder>(kind_, most_seconds_);
  // A run's time depends on how much of a piece is left when it starts. Multiples of the golden
  // ratio spread any few runs evenly over the piece.
  const double share = std::fmod(0.6180339887498949 * static_cast<double>(++runs_), 1.0);
  const double piece_seconds = feeder_->piece_seconds_alone;
  const Feeder::Span span = feeder_->during([&] {
    spin_for_seconds(share * piece_seconds);
    run();
  });
  return {span.late_pieces, span.seconds - static_cast<double>(span.pieces) * piece_seconds};
}

}  // namespace stratbench::bench
