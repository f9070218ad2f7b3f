// waiting, on one thread that spins on the GPU's timer.
#include <stratbench/bench/harness/race.cuh>
#include <stratbench/core/buffer.hpp>
#include <stratbench/waiting/blocking_event.cuh>
#include <stratbench/waiting/blocking_sync.cuh>
#include <stratbench/waiting/polled_flag.cuh>
#include <stratbench/waiting/sleep_and_query.cuh>
#include <stratbench/waiting/spin.cuh>
#include <stratbench/waiting/yield.cuh>

using namespace stratbench;
using namespace stratbench::bench;
using namespace stratbench::waiting;

namespace {

class OneKernel : public WorkloadDefaults {
 public:
  explicit OneKernel(const Point& point)
      : job_{static_cast<uint64_t>(1000 * point.number("duration")), finished_.data()} {}

  Job job(const Info&) { return job_; }
  Work least_work() const { return {}; }
  bool checks_every_run() const { return true; }
  bool run_returns_whole_answer() const { return true; }

  template <class Strategy>
  void poison(Strategy&) {
    had_finished_ = false;
  }

  template <class Strategy>
  void reset(Strategy&) {
    STRATBENCH_CHECK(cudaSetDeviceFlags(Strategy::kWaitPolicy));
  }

  /// The flag is read before the harness's own wait, so a strategy that returns early is wrong.
  template <class Strategy>
  void run(Strategy& strategy, cudaStream_t stream) {
    strategy.run(stream);
    had_finished_ = strategy.has_finished();
  }

  template <class Strategy>
  void check(Strategy&) {
    if (!had_finished_) throw WrongAnswer("the wait ended before the kernel did");
  }

 private:
  PinnedBuffer<uint32_t> finished_ = PinnedBuffer<uint32_t>::zeroed(1);
  Job job_;
  bool had_finished_ = false;
};

}  // namespace

int main(int argc, char** argv) {
  Study study;
  study.name = "waiting";
  study.placing = Placing::loops_and_launches(6);
  study.question = "How should the host wait for a kernel, and what does a free core cost?";
  study.baseline = "spin";
  study.unit = "job";
  study.axes = {Axis::real("duration", "Length of the kernel", 100, 0, 1e5).in("µs").additive()};
  study.standard = {"duration=10,100,1000,10000"};
  study.full = {"duration=0,30,300,3000"};
  study.figures = {Figure::time("duration"), Figure::cpu_time("duration")};
  study.compares_cpu_time = true;
  // A tie goes to the earlier one, so the two that plainly free the core come first.
  race<OneKernel>(
      study, StrategyList<BlockingSync, BlockingEvent, Spin, Yield, SleepAndQuery, PolledFlag>{});
  return run_study(study, argc, argv);
}
