#include <stratbench/bench/harness/clock/capture_guard.hpp>
#include <stratbench/bench/harness/clock/stopwatch.hpp>
#include <stratbench/bench/harness/clock/unfinished_work.hpp>
#include <stratbench/bench/harness/clock/watchdog.hpp>
#include <stratbench/bench/harness/errors.hpp>
#include <stratbench/bench/race/capture.hpp>

#include <algorithm>
#include <cmath>

namespace stratbench::bench {
namespace {

constexpr const char* kUsesDefaultStream =
    "it launches on the default stream; pass the stream that the variant is given to every "
    "launch, copy and library handle, or to race the code as it is, take no stream: [=] { ... }";

struct Attempt {
  std::string error;
  bool used_default_stream = false;
};

/// A call that fails during the capture may meet the user's own macro, which ends the process.
Attempt try_capture(const std::function<void()>& capture, const NoTime& if_fatal) {
  const ExpectedDeath excuse(if_fatal);
  Attempt attempt;
  attempt.used_default_stream = captures_use_default_stream([&] {
    try {
      capture();
    } catch (const std::exception& error) {
      attempt.error = error.what();
    }
  });
  cudaGetLastError();
  return attempt;
}

}  // namespace

void capture_or_skip(const std::function<void()>& capture) {
  const std::string opening = "it cannot be captured in a graph: ";
  const Attempt attempt =
      try_capture(capture, {Reason::unsupported, opening + "the attempt ended the process"});
  if (attempt.used_default_stream) throw Unsupported(opening + "it uses the default stream");
  if (!attempt.error.empty()) {
    throw Unsupported(
        text(opening, "it may wait, allocate or copy synchronously (", attempt.error, ")"));
  }
}

void skip_unless_capture_is_whole(const Variant::Enqueue& enqueue, bool minds_host_code) {
  // A library may take this long to choose and queue a kernel, and a graph may fairly save that.
  constexpr double kSecondsToQueueANode = 50e-6;
  // A busy host can fake any of these signs once.
  constexpr int kTries = 3;

  const Stream stream;
  double seconds = INFINITY;
  size_t nodes = 0;
  const auto record = [&](int calls) {
    capture_or_skip([&] {
      const Graph::Description graph = Graph::record(stream, [&](cudaStream_t capturing) {
        for (int call = 0; call < calls; ++call) {
          const Stopwatch queueing;
          enqueue(capturing);
          seconds = std::min(seconds, queueing.seconds());
        }
      });
      if (calls == 1) STRATBENCH_CHECK(cudaGraphGetNodes(graph.get(), nullptr, &nodes));
    });
  };
  record(1);
  // Many calls under one hold make even the shortest kernel that escapes them show.
  const auto calls = static_cast<int>(std::clamp(0.002 / seconds, 1.0, 128.0));
  std::string left_out;
  for (int tries = 0; tries < kTries; ++tries) {
    const WorkAtReturn work = call_on_held_gpu([&] { record(calls); }, 2 * calls * seconds + 0.001);
    if (work.was_waited_for || work.is_in_a_blocking_stream || work.is_in_the_per_thread_stream ||
        work.is_in_any_stream) {
      left_out = "the work that it gives to another stream, or to another thread's";
    } else if (minds_host_code &&
               seconds > kSecondsToQueueANode * (static_cast<double>(nodes) + 0.5)) {
      left_out = text("its host code, which takes ", std::round(1e6 * seconds), " us");
    } else {
      return;
    }
  }
  throw Unsupported("a graph would leave out " + left_out);
}

void refuse_default_stream(const Variant::Enqueue& enqueue, cudaStream_t stream,
                           double enqueue_seconds) {
  const WorkAtReturn work = call_on_held_gpu([&] { enqueue(stream); }, enqueue_seconds);
  if (!work.is_in_a_blocking_stream && !work.is_in_the_per_thread_stream) return;
  // Blocking streams of its own look the same from outside, but they do not spoil a capture. And a
  // per-thread stream that is properly joined to the given one is captured with it.
  Attempt attempt;
  const auto record = [&] { Graph::record(stream, enqueue); };
  const WorkAtReturn captured =
      call_on_held_gpu([&] { attempt = try_capture(record, {Reason::error, kUsesDefaultStream}); },
                       enqueue_seconds + 0.001);
  if (attempt.used_default_stream || captured.is_in_the_per_thread_stream)
    throw std::runtime_error(kUsesDefaultStream);
}

}  // namespace stratbench::bench
