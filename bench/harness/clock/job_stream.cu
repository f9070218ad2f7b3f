#include <stratbench/bench/harness/clock/capture_guard.hpp>
#include <stratbench/bench/harness/clock/flush_l2.hpp>
#include <stratbench/bench/harness/clock/job_stream.hpp>
#include <stratbench/bench/harness/clock/stopwatch.hpp>
#include <stratbench/bench/harness/clock/timing_event.hpp>
#include <stratbench/bench/harness/errors.hpp>
#include <stratbench/core/launch.cuh>
#include <stratbench/core/mailbox.cuh>

#include <algorithm>
#include <utility>

namespace stratbench::bench {
namespace {

/// Events tell time to half a microsecond, which is a thousandth of this.
constexpr double kSecondsToFill = 500e-6;
constexpr double kMostJobs = 64;
/// Of a longer job, the launch and the wait are no part worth telling apart more than once.
constexpr double kLongJobSeconds = 0.02;

__global__ void open_graph() {}

/// Where launches block, the host cannot open the gate, so it opens by itself too.
__global__ void wait_at_gate(const volatile int* is_open) {
  constexpr uint64_t kPatienceNanoseconds = 20'000'000;
  spin_for(kPatienceNanoseconds, [=] { return *is_open != 0; });
}

/// Times work on the GPU's clock. The stream is held until all of it is queued, so the time holds
/// none of the host's.
class GpuStopwatch {
 public:
  double seconds_of(const Graph& graph, cudaStream_t stream) {
    volatile int* const is_open = gate_.data();
    *is_open = 0;
    launch(wait_at_gate, {}, stream, is_open);
    start_.record(stream);
    graph.launch(stream);
    end_.record(stream);
    *is_open = 1;
    wait(stream);
    return end_.seconds_since(start_);
  }

 private:
  PinnedBuffer<int> gate_{1};
  TimingEvent start_;
  TimingEvent end_;
};

}  // namespace

JobStream::JobStream(const Harness& harness, StrategyInstance& instance, Repetition repetition,
                     double job_seconds)
    : harness_(harness),
      instance_(instance),
      repetition_(std::move(repetition)),
      job_seconds_(job_seconds),
      jobs_(static_cast<int>(std::clamp(kSecondsToFill / job_seconds, 1.0, kMostJobs))),
      has_gpu_time_(static_cast<bool>(repetition_.find_gpu_work)) {}

void JobStream::add_times_to(Sample& sample) {
  if (!is_first_sample_ && job_seconds_ > kLongJobSeconds) return;
  sample.gpu_seconds = read("on the GPU alone", has_gpu_time_, [&] { return gpu_seconds(); });
  sample.stream_seconds = read("in a stream of jobs", has_stream_time_,
                               [&] { return stream_seconds(sample.gpu_seconds.value_or(0)); });
  is_first_sample_ = false;
}

std::optional<double> JobStream::read(const char* clock, bool& is_usable,
                                      const std::function<double()>& seconds) {
  const std::string name = text(repetition_.name, " ", clock);
  is_usable = is_usable && !Experiment::has_ended_a_process(name);
  if (!is_usable) return std::nullopt;
  renew_deadline();
  if (is_first_sample_) instance_.poison();
  instance_.reset();
  const Experiment experiment(name);
  double found = 0;
  try {
    found = seconds();
    is_usable = !is_first_sample_ || repetition_.is_right();
  } catch (const std::exception&) {
    harness_.watchdog.abandon_if_context_is_lost();
    is_usable = false;
  }
  if (is_first_sample_) expect_the_variant_to_be_unharmed();
  return is_usable && found > 0 ? std::optional(found) : std::nullopt;
}

/// Code that counts its calls on both the host and the device loses that count in a replay.
void JobStream::expect_the_variant_to_be_unharmed() {
  if (!Experiment::can_be_survived()) return;
  instance_.poison();
  instance_.reset();
  instance_.run(harness_.stream);
  STRATBENCH_CHECK(cudaDeviceSynchronize());
  if (!repetition_.is_right()) Experiment::end_the_process();
}

void JobStream::restore(cudaStream_t stream) const {
  if (repetition_.restore) repetition_.restore(stream);
  if (harness_.options.cold) enqueue_flush_of_l2(stream);
}

Graph::Description JobStream::graph_of(const Enqueue& job) const {
  Graph::Description graph;
  with_guarded_captures([&] {
    graph = Graph::record(harness_.stream, [&](cudaStream_t stream) {
      // Both graphs open with this, so that the cost of starting a graph cancels.
      launch(open_graph, {}, stream);
      for (int count = 0; count < jobs_; ++count) {
        restore(stream);
        job(stream);
      }
    });
  });
  return graph;
}

/// Each sample has a new instance of the graph, so that none of them shares the luck of where its
/// nodes lie in memory.
double JobStream::seconds_of(cudaGraph_t description) const {
  static GpuStopwatch stopwatch;
  const Graph graph(description);
  STRATBENCH_CHECK(cudaGraphUpload(graph.executable(), harness_.stream));
  if (job_seconds_ < kLongJobSeconds / 10) graph.launch(harness_.stream);
  wait(harness_.stream);
  return stopwatch.seconds_of(graph, harness_.stream);
}

double JobStream::gpu_seconds() {
  if (!with_jobs_) {
    const Repetition::GpuWork work = repetition_.find_gpu_work();
    if (!work.enqueue) throw Unsupported("its work cannot be captured");
    may_wait_ = work.may_wait;
    instance_.poison();
    instance_.reset();
    without_jobs_ = graph_of([](cudaStream_t) {});
    with_jobs_ = graph_of(work.enqueue);
  }
  const double without = seconds_of(without_jobs_.get());
  return (seconds_of(with_jobs_.get()) - without) / jobs_;
}

double JobStream::seconds_of_each_further(const Enqueue& job) const {
  cudaStream_t stream = repetition_.uses_default_stream ? cudaStreamLegacy : harness_.stream;
  const auto seconds_of_jobs = [&](int jobs) {
    const Stopwatch stopwatch;
    for (int count = 0; count < jobs; ++count) {
      restore(stream);
      job(harness_.stream);
    }
    STRATBENCH_CHECK(cudaDeviceSynchronize());
    return stopwatch.seconds();
  };
  // The first run after a reset finds colder caches than the others.
  if (job_seconds_ < kLongJobSeconds) seconds_of_jobs(1);
  const double of_one = seconds_of_jobs(1);
  return (seconds_of_jobs(jobs_ + 1) - of_one) / jobs_;
}

/// The host's part of a restore can hide the GPU's part of a job, and the other way round. So the
/// difference is raised to whichever of the job's two parts is longer.
double JobStream::stream_seconds(double at_least) {
  if (!repetition_.restore && !harness_.options.cold) {
    return std::max(seconds_of_each_further(repetition_.job), at_least);
  }
  const double of_restore = seconds_of_each_further([](cudaStream_t) {});
  double on_host = 0;
  int calls = 0;
  const double of_both = seconds_of_each_further([&](cudaStream_t stream) {
    const Stopwatch queueing;
    repetition_.job(stream);
    on_host += queueing.seconds();
    ++calls;
  });
  return std::max({of_both - of_restore, may_wait_ ? 0 : on_host / calls, at_least});
}

}  // namespace stratbench::bench
