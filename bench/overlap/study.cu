// overlap, on whole numbers held as floats. Each step of a chain adds exactly one.
#include <stratbench/bench/harness/machine/machine.hpp>
#include <stratbench/bench/harness/parallel.hpp>
#include <stratbench/bench/harness/race.cuh>
#include <stratbench/bench/harness/split_mix.hpp>
#include <stratbench/overlap/graph.cuh>
#include <stratbench/overlap/one_stream.cuh>
#include <stratbench/overlap/serial.cuh>
#include <stratbench/overlap/streams.cuh>
#include <stratbench/overlap/zero_copy.cuh>

using namespace stratbench;
using namespace stratbench::bench;
using namespace stratbench::overlap;

namespace {

/// The steps that take `ratio` times as long as uploading a value, at this GPU's ceilings.
int steps_for(double ratio) {
  const auto ceilings = probe_ceilings();
  if (!ceilings) throw Unsupported("not enough free GPU memory to probe the ceilings");
  const double even = sizeof(float) / ceilings->bytes_to_device * ceilings->float_flops / 2;
  // Rounded to a quarter of an octave, so that noise in the probe seldom changes the job.
  return static_cast<int>(std::ceil(ratio * std::exp2(std::round(4 * std::log2(even)) / 4)));
}

class RoundTrip : public WorkloadDefaults {
 public:
  explicit RoundTrip(const Point& point)
      : input_(4 * ceil_div(point.count("bytes"), sizeof(float4))),
        output_(input_.size()),
        steps_(steps_for(point.number("ratio"))),
        chunks_(static_cast<int>(point.count("chunks"))) {
    const uint64_t seed = point.seed(4);
    parallel_for(input_.size(), kGrain,
                 [&](size_t i) { input_[i] = static_cast<float>(SplitMix::at(seed, i) >> 44U); });
    if (point.is("copies", "both")) return;
    copies_ = point.is("copies", "upload") ? Copies::upload : Copies::download;
    on_device_ = DeviceBuffer<float>(input_.size());
    if (copies_ == Copies::download) on_device_.assign(input_.data());
  }

  Job job(const Info&) {
    float* const input = copies_ == Copies::download ? on_device_.data() : input_.data();
    float* const output = copies_ == Copies::upload ? on_device_.data() : output_.data();
    return {reinterpret_cast<float4*>(input),
            reinterpret_cast<float4*>(output),
            input_.size() / 4,
            {steps_, 1, 1},
            chunks_,
            copies_};
  }

  Work least_work() const {
    const auto bytes = static_cast<double>(input_.bytes());
    Work work{bytes, bytes};
    work.bytes_to_host = copies_ == Copies::upload ? 0 : bytes;
    work.bytes_to_device = copies_ == Copies::download ? 0 : bytes;
    work.float_flops = 2.0 * steps_ * static_cast<double>(input_.size());
    return work;
  }

  template <class Strategy>
  void poison(Strategy&) {
    if (copies_ == Copies::upload) return on_device_.fill_bytes(kPoison);
    poison_host(output_.data(), output_.bytes());
  }

  template <class Strategy>
  void check(Strategy&) {
    if (copies_ == Copies::upload) output_.assign(on_device_.data());
    parallel_for(input_.size(), kGrain,
                 [&](size_t i) { expect_equal(output_[i], input_[i] + steps_, "value ", i); });
  }

  template <class Strategy>
  Counters counters(Strategy&) {
    return {{"steps", steps_}};
  }

 private:
  static constexpr size_t kGrain = 1 << 19;

  PinnedBuffer<float> input_;
  PinnedBuffer<float> output_;
  int steps_;
  int chunks_;
  Copies copies_ = Copies::both;
  DeviceBuffer<float> on_device_;  ///< The array that does not cross the link, if there is one.
};

}  // namespace

int main(int argc, char** argv) {
  Study study;
  study.name = "overlap";
  study.placing = Placing::moving_data(3);
  study.question = "Upload, compute, download. How do I make them overlap, and in how many chunks?";
  study.baseline = "serial";
  study.unit = "byte";
  study.axes = {
      Axis::count("chunks", "Pieces that the array is cut into", 16, 1, 4096),
      Axis::real("ratio", "Time of the kernel over that of the upload", 1, 0, 32)
          .in("compute / copy"),
      Axis::count("bytes", "Size of the array", 0x1p26, 1, 0x1p30).optional().additive(),
      Axis::seed(),
      Axis::choice("copies", "Which arrays cross the link", {"both", "upload", "download"})
          .optional()};
  study.quick = {"chunks=4,16"};
  study.standard = {"chunks=1,4,16,64,256 ratio=0.25,1,4", "copies=upload,download chunks=4,16,64",
                    "bytes=4MiB chunks=1,4,16,64 ratio=0.25,1,4"};
  study.full = {"chunks=1,2,4,8,16,32,64,256,1024 ratio=0,0.25,0.5,1,2,4,16",
                "copies=upload,download chunks=1,4,16,64,256 ratio=0.25,1,4"};
  study.figures = {Figure::time("chunks"), Figure::winners("chunks", "ratio")};
  study.check_limits = [](const Point& point) {
    if (point.number("bytes") * point.number("ratio") <= 0x1p31) return;
    throw BadInput("bytes times ratio is over the limit of 2 GiB, which keeps a launch short");
  };
  study.host_bytes = [](const Point& point) { return 2 * point.number("bytes"); };
  race<RoundTrip>(study, StrategyList<Serial, ZeroCopy, OneStream, Streams, StreamGraph>{});
  return run_study(study, argc, argv);
}
