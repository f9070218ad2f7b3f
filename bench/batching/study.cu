// batching, on noise that is cut into pieces and laid out with gaps, shuffled or in order.
#include <stratbench/batching/batch_async.cuh>
#include <stratbench/batching/blocking_copies.cuh>
#include <stratbench/batching/cub_batched.cuh>
#include <stratbench/batching/gather_kernel.cuh>
#include <stratbench/batching/graph.cuh>
#include <stratbench/batching/memcpy_2d.cuh>
#include <stratbench/batching/packed.cuh>
#include <stratbench/batching/packed_on_host.cuh>
#include <stratbench/batching/queued_copies.cuh>
#include <stratbench/bench/harness/noise.hpp>
#include <stratbench/bench/harness/race.cuh>

using namespace stratbench;
using namespace stratbench::bench;
using namespace stratbench::batching;

namespace {

class ManyPieces : public WorkloadDefaults {
 public:
  explicit ManyPieces(const Point& point)
      : seed_(point.seed(kNoiseSeed)), host_(point.count("piece") * point.count("pieces")) {
    const size_t piece = point.count("piece");
    const size_t stride = ceil_div(piece + 1, 256) * 256;
    std::vector<size_t> places(point.count("pieces"));
    const bool even = point.is("spacing", "even");
    SplitMix random(point.seed(1));
    for (size_t i = 0; i < places.size(); ++i) {
      places[i] = i * stride;
      if (!even) std::swap(places[i], places[random.below(i + 1)]);
    }

    fill_with_noise(host_.data(), host_.size(), seed_);
    pageable_.resize(places.size() * stride);
    for (size_t i = 0; i < places.size(); ++i) {
      std::memcpy(&pageable_[places[i]], &host_[i * piece], piece);
    }
    job_ = {{}, piece, host_.data(), even ? stride : 0};
    const char* const first = place_pieces(point);
    for (const size_t place : places) job_.pieces.push_back(first + place);
  }

  Job job(const Info&) { return job_; }

  Work least_work() const {
    const auto bytes = static_cast<double>(host_.size());
    Work work{bytes, bytes, bytes};
    (job_.is_upload() ? work.bytes_to_device : work.bytes_to_host) = bytes;
    return work;
  }

  template <class Strategy>
  void poison(Strategy&) {
    job_.is_upload() ? device_.fill_bytes(kPoison) : poison_host(host_.data(), host_.size());
  }

  template <class Strategy>
  void check(Strategy&) {
    if (job_.is_upload()) host_.assign(device_.data());
    expect_noise(host_.data(), host_.size(), seed_);
  }

 private:
  /// Moves the scattered pieces to the memory that the point asks for, and returns its start.
  const char* place_pieces(const Point& point) {
    if (point.is("direction", "to_host")) {
      device_ = DeviceBuffer<char>::copy_of(std::exchange(pageable_, {}));
      return device_.data();
    }
    device_ = DeviceBuffer<char>(host_.size());
    job_.host = nullptr;
    job_.device = device_.data();
    job_.pieces_are_pageable = point.is("source", "pageable");
    if (job_.pieces_are_pageable) return pageable_.data();
    pinned_ = PinnedBuffer<char>::copy_of(std::exchange(pageable_, {}));
    return pinned_.data();
  }

  uint64_t seed_;
  PinnedBuffer<char> host_;  ///< The pieces in order, as downloaded or as read back.
  DeviceBuffer<char> device_;
  std::vector<char> pageable_;
  PinnedBuffer<char> pinned_;
  Job job_{};
};

}  // namespace

int main(int argc, char** argv) {
  Study study;
  study.name = "batching";
  study.placing = Placing::moving_data(2);
  study.question = "The bytes lie in many pieces. How should they cross the link?";
  study.baseline = "blocking_copies";
  study.unit = "byte";
  study.axes = {
      Axis::count("piece", "Size of each piece", 4096, 1, 0x1p30).in("bytes").additive(),
      Axis::count("pieces", "Number of pieces", 256, 1, 65536).additive(),
      Axis::choice("spacing", "How the pieces lie", {"scattered", "even"}).optional(),
      Axis::seed(),
      Axis::choice("direction", "Where the pieces go", {"to_host", "to_device"}).optional(),
      Axis::choice("source", "Host memory that an upload starts in", {"pinned", "pageable"})
          .optional()};
  const std::string parts = " part=128,256,512,1024,2048";
  study.quick = {"pieces=2,256"};
  study.standard = {
      "piece=64,4KiB,256KiB pieces=1,2,16,256",
      "piece=64,4KiB pieces=2048",
      "piece=8KiB,1MiB pieces=1",
      "spacing=even piece=64,4KiB pieces=16,256",
      "direction=to_device source=pinned,pageable piece=64,4KiB,16KiB pieces=2,16,256,1024" + parts,
      "pieces=16,256 neighbour=compute"};
  study.full = {"piece=4,64,1001,4KiB,8KiB,64KiB,256KiB pieces=1,2,4,16,64,256,2048",
                "spacing=even piece=4,64,1001,4KiB,256KiB pieces=2,16,256,2048",
                "direction=to_device source=pinned,pageable spacing=scattered,even "
                "piece=64,4KiB,256KiB pieces=1,16,256" +
                    parts,
                "direction=to_host,to_device neighbour=compute,copy"};
  study.figures = {Figure::time("pieces"), Figure::winners("pieces", "piece")};
  study.check_limits = [](const Point& point) {
    if (point.is("source", "pageable") && point.is("direction", "to_host")) {
      throw BadInput("source=pageable is for uploads; add --set direction=to_device");
    }
    if (point.number("piece") * point.number("pieces") <= 0x1p32) return;
    throw BadInput("piece times pieces is over the limit of 4 GiB");
  };
  study.host_bytes = [](const Point& point) {
    return (point.is("direction", "to_host") ? 2 : 4) * (point.number("piece") + 256) *
           point.number("pieces");
  };
  race<ManyPieces>(
      study, StrategyList<BlockingCopies, QueuedCopies, Memcpy2D, BatchAsync, CopyGraph, CubBatched,
                          PackedOnHost, Packed, GatherKernel>{});
  return run_study(study, argc, argv);
}
