#include <stratbench/bench/harness/clock/capture_guard.hpp>
#include <stratbench/bench/harness/clock/unfinished_work.hpp>
#include <stratbench/bench/harness/clock/watchdog.hpp>
#include <stratbench/bench/harness/errors.hpp>
#include <stratbench/bench/race/capture.hpp>

namespace stratbench::bench {
namespace {

constexpr const char* kUsesDefaultStream =
    "it launches on the default stream; pass the stream that the variant is given to every "
    "launch, copy and library handle";

struct Attempt {
  Graph graph;
  std::string error;
  bool used_default_stream = false;
};

/// A call that fails during the capture may meet the user's own macro, which ends the process.
Attempt try_capture(const std::function<Graph()>& capture, const NoTime& if_fatal) {
  const ExpectedDeath excuse(if_fatal);
  Attempt attempt;
  attempt.used_default_stream = captures_use_default_stream([&] {
    try {
      attempt.graph = capture();
    } catch (const std::exception& error) {
      attempt.error = error.what();
    }
  });
  cudaGetLastError();
  return attempt;
}

}  // namespace

Graph capture_or_skip(const std::function<Graph()>& capture) {
  const std::string opening = "it cannot be captured in a graph: ";
  Attempt attempt =
      try_capture(capture, {Reason::unsupported, opening + "the attempt ended the process"});
  if (attempt.used_default_stream) throw Unsupported(opening + "it uses the default stream");
  if (!attempt.error.empty()) {
    throw Unsupported(
        text(opening, "it may wait, allocate or copy synchronously (", attempt.error, ")"));
  }
  return std::move(attempt.graph);
}

void refuse_default_stream(const Variant::Enqueue& enqueue, cudaStream_t stream,
                           double enqueue_seconds) {
  const bool leaves_work = leaves_work_in_default_stream([&] { enqueue(stream); }, enqueue_seconds);
  STRATBENCH_CHECK(cudaDeviceSynchronize());
  if (!leaves_work) return;
  // Blocking streams of its own look the same from outside, but they do not spoil a capture.
  const Attempt attempt =
      try_capture([&] { return Graph::capture(enqueue); }, {Reason::error, kUsesDefaultStream});
  if (attempt.used_default_stream) throw std::runtime_error(kUsesDefaultStream);
}

}  // namespace stratbench::bench
