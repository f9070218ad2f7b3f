#include <stratbench/bench/harness/clock/stopwatch.hpp>
#include <stratbench/bench/harness/clock/timing_event.hpp>
#include <stratbench/bench/harness/clock/unfinished_work.hpp>
#include <stratbench/bench/harness/errors.hpp>
#include <stratbench/bench/harness/schedule/median.hpp>
#include <stratbench/core/buffer.hpp>
#include <stratbench/core/launch.cuh>
#include <stratbench/core/mailbox.cuh>

#include <algorithm>

namespace stratbench::bench {

const char* const kDefaultStreamCause = "it launches on the default stream, not on the given one";
const char* const kOtherStreamCause = "it does not wait for all the streams that it uses";

namespace {

/// A tail below this share of the run cannot change a verdict.
constexpr double kShareThatMatters = 0.01;

bool is_busy(cudaStream_t stream) {
  const cudaError_t status = cudaStreamQuery(stream);
  if (status == cudaErrorNotReady) return true;
  throw_on_error(status, "cudaStreamQuery");
  return false;
}

__global__ void do_nothing() {}

__global__ void set_deadline(uint64_t* deadline, uint64_t nanoseconds) {
  *deadline = device_nanoseconds() + nanoseconds;
}

/// All blocks share one deadline. If some ended late, short kernels could run unseen beside them.
__global__ void occupy(const uint64_t* deadline, Mailbox<int>::Reply started) {
  const uint64_t end = *deadline;
  if (blockIdx.x == gridDim.x - 1 && threadIdx.x == 0) started.send(1);
  while (device_nanoseconds() < end) {
  }
}

/// Fills every multiprocessor for a while, so that no kernel of any stream can start.
class GpuHold {
 public:
  void begin(double seconds) {
    constexpr int kBlock = 256;
    const auto nanoseconds = static_cast<uint64_t>(1e9 * seconds);
    // This also loads the kernel, which must not use up the hold.
    const Shape shape{resident_blocks(occupy, kBlock), kBlock};
    launch(set_deadline, {}, stream_, deadline_.data(), nanoseconds);
    launch(occupy, shape, stream_, deadline_.data(), started_.expect());
    started_.receive(stream_);
    seconds_ = seconds;
    since_start_ = {};
  }

  /// The host's clock starts a little late, so the last moments of the hold do not count.
  [[nodiscard]] bool lasts() const {
    return since_start_.seconds() < 0.8 * seconds_ && is_busy(stream_);
  }

  /// This must precede the work, since streams may share one of the hardware's queues.
  void mark_its_end() const { end_.record(stream_); }

  /// Waits until the GPU is idle, and returns whether any work had been waiting for the hold.
  [[nodiscard]] bool wait_for_work_behind_it() const {
    // With no work between them, the two events are 2 microseconds apart on an H100.
    constexpr double kLeastOnGpu = 8e-6;
    // The first synchronise after a large capture takes 35 microseconds even if the GPU is idle.
    constexpr double kLeastOnHost = 60e-6;
    // Once the hold is over, the time between the events is the host's.
    const bool has_event = end_of_all_.record_all_streams() && is_busy(stream_);
    wait(stream_);
    const Stopwatch tail;
    STRATBENCH_CHECK(cudaDeviceSynchronize());
    return has_event ? end_of_all_.seconds_since(end_) > kLeastOnGpu
                     : tail.seconds() > kLeastOnHost;
  }

 private:
  Stream stream_;
  DeviceBuffer<uint64_t> deadline_{1};
  TimingEvent end_;
  TimingEvent end_of_all_;
  Mailbox<int> started_;
  double seconds_ = 0;
  Stopwatch since_start_;
};

double usual_tail(cudaStream_t stream, const std::function<void()>& before_return) {
  std::vector<double> tails(15);
  for (double& tail : tails) {
    launch(do_nothing, {}, stream);
    before_return();
    const Stopwatch since_return;
    process_cpu_seconds();  // A timed run's tail holds this call too.
    STRATBENCH_CHECK(cudaDeviceSynchronize());
    tail = since_return.seconds();
  }
  return median_of(tails).value;
}

bool is_right(StrategyInstance& instance) {
  try {
    instance.check_at_once();
    return true;
  } catch (const WrongAnswer&) {
    return false;
  }
}

const GpuHold& hold_gpu_for_a_run_of(double run_seconds) {
  static GpuHold hold;
  hold.begin(std::min(2 * run_seconds + 0.001, 0.2));
  return hold;
}

const GpuHold& run_on_held_gpu(StrategyInstance& instance, cudaStream_t stream,
                               double run_seconds) {
  instance.poison();
  instance.reset();
  const GpuHold& hold = hold_gpu_for_a_run_of(run_seconds);
  instance.run(stream);
  return hold;
}

/// The likely cause, if work is left. An early answer is believed only if the run waited for a
/// kernel, and what is still running outlasts a check of the answer.
Audit judge_return(StrategyInstance& instance, cudaStream_t stream, const GpuHold& hold,
                   bool has_tail) {
  const bool busy_by_default = is_busy(cudaStreamLegacy);
  const bool busy_as_given = is_busy(stream);
  if (hold.lasts()) {
    // No kernel has started, so any that the run launched is still to come.
    if (busy_by_default) return {false, kDefaultStreamCause};
    if (busy_as_given) return {false, "it does not wait for its stream"};
    return {false, is_right(instance) ? "" : kOtherStreamCause};
  }
  if (!has_tail) return {};
  if (busy_by_default) return {false, kDefaultStreamCause};
  if (!busy_as_given) return {};
  if (is_right(instance) && is_busy(stream)) return {true, ""};
  return {false, "it does not wait for the last work in its stream"};
}

}  // namespace

TailLimits TailLimits::probe(cudaStream_t stream) {
  const double waited_for = usual_tail(stream, [&] { wait(stream); });
  const double left = usual_tail(stream, [] {});
  const double halfway = (waited_for + left) / 2;
  return {halfway, usual_tail(stream, [&] { spin_for_seconds(4 * left); }) < halfway};
}

bool TailLimits::shows_work(double run_seconds, double tail_seconds,
                            const std::function<double()>& tail_after_lingering) const {
  // After a long run the host's caches are cold, and even an idle GPU takes longer to say so.
  if (tail_seconds <= 3 * std::max(retiring_seconds, kShareThatMatters * run_seconds)) return false;
  return !launches_start_unasked || tail_seconds > 2 * tail_after_lingering();
}

Audit audit_return(StrategyInstance& instance, cudaStream_t stream, const TailLimits& limits,
                   double run_seconds, double tail_seconds) {
  const double least_that_matters = kShareThatMatters * run_seconds;
  if (std::max(tail_seconds, limits.retiring_seconds) < least_that_matters) return {};

  const GpuHold& hold = run_on_held_gpu(instance, stream, run_seconds);
  const bool has_tail = tail_seconds > std::max(limits.retiring_seconds, least_that_matters);
  const Audit audit = judge_return(instance, stream, hold, has_tail);
  STRATBENCH_CHECK(cudaDeviceSynchronize());
  return audit;
}

bool leaves_work_in_default_stream(StrategyInstance& instance, cudaStream_t stream) {
  run_on_held_gpu(instance, stream, 0);
  return is_busy(cudaStreamLegacy);
}

WorkAtReturn call_on_held_gpu(const std::function<void()>& call, double seconds) {
  const GpuHold& hold = hold_gpu_for_a_run_of(seconds + 0.001);
  hold.mark_its_end();
  // Where every launch blocks, as under a profiler, the hold is over before the call begins.
  const bool was_held = hold.lasts();
  call();
  WorkAtReturn work;
  work.was_waited_for = was_held && !hold.lasts();
  work.is_in_a_blocking_stream = is_busy(cudaStreamLegacy);
  work.is_in_the_per_thread_stream = is_busy(cudaStreamPerThread);
  work.is_in_any_stream = hold.wait_for_work_behind_it();
  return work;
}

}  // namespace stratbench::bench
