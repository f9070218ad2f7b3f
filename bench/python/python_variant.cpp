#include <stratbench/bench/harness/clock/stopwatch.hpp>
#include <stratbench/bench/harness/clock/unfinished_work.hpp>
#include <stratbench/bench/harness/clock/watchdog.hpp>
#include <stratbench/bench/harness/errors.hpp>
#include <stratbench/bench/python/python_variant.hpp>
#include <stratbench/core/graph.hpp>

#include <algorithm>

namespace stratbench::bench {

Interpreter::Json PythonVariant::with(int setting) const {
  Interpreter::Json arguments = address_;
  arguments["setting"] = setting;
  return arguments;
}

void PythonVariant::spoil(int setting, bool as_graph) {
  python_.ask(as_graph ? "spoil_graph" : "spoil", with(setting));
  if (has_gpu_) STRATBENCH_CHECK(cudaDeviceSynchronize());
}

void PythonVariant::begin_capture(int setting) const {
  STRATBENCH_CHECK(cudaDeviceSynchronize());
  python_.ask("prepare_capture", with(setting));
  STRATBENCH_CHECK(cudaDeviceSynchronize());
  python_.ask("begin_capture", with(setting));
}

/// While the GPU is held, a wait shows, and so does any work that the capture lets through.
std::string PythonVariant::why_capture_is_not_whole(int setting) const {
  constexpr int kTries = 4;
  constexpr int kLeastCalls = 4;

  const auto call = [&] { python_.call(call_, setting, true); };
  const auto seconds_to_queue = [&] {
    const Stopwatch queueing;
    call();
    const double seconds = queueing.seconds();
    STRATBENCH_CHECK(cudaDeviceSynchronize());
    return seconds;
  };
  const auto [quicker, slower] = std::minmax({seconds_to_queue(), seconds_to_queue()});
  double seconds = slower;
  // A capture that fails can leave a framework in a poor state, and a wait is the usual cause.
  const auto waits = [&] { return call_on_held_gpu(call, seconds).was_waited_for; };
  if (const bool seemed_to_wait = waits(); seemed_to_wait && waits()) {
    return "it waits for the GPU, as .item() and copies to the host do, so no graph can hold it";
  }

  const ExpectedDeath excuse({Reason::unsupported, "the attempt at a graph ended the process"});
  WorkAtReturn work;
  // Many calls under one hold make even the shortest kernel that escapes them show.
  auto calls = static_cast<int>(std::clamp<double>(0.02 / quicker, kLeastCalls, 48));
  seconds = 2 * calls * quicker + 0.001;
  for (int tries = 0; tries < kTries; ++tries) {
    renew_deadline();
    // PyTorch opens a capture with kernels of its own, which must not be held.
    begin_capture(setting);
    Interpreter::Json arguments = with(setting);
    arguments["calls"] = calls;
    work = call_on_held_gpu([&] { python_.ask("finish_capture", arguments); }, seconds);
    if (work.is_in_a_blocking_stream || work.is_in_the_per_thread_stream) {
      return "a graph would leave out what it launches on the default stream";
    }
    if (work.was_waited_for) {
      seconds *= 3;
      calls = std::max(calls / 2, kLeastCalls);
    } else if (!work.is_in_any_stream) {
      return "";
    }
  }
  return work.was_waited_for ? "its capture takes too long to show whether it has all the work"
                             : "a graph would leave out the work that it gives to another stream";
}

void PythonVariant::expect_whole_capture(int setting) {
  if (why_not_whole_.count(setting) == 0) {
    try {
      why_not_whole_[setting] = why_capture_is_not_whole(setting);
    } catch (const Unsupported& refusal) {
      why_not_whole_[setting] = refusal.what();
    }
  }
  if (!why_not_whole_[setting].empty()) throw Unsupported(why_not_whole_[setting]);
}

OwnRuntime::Captured PythonVariant::captured(int setting) {
  if (captured_.count(setting) != 0) return captured_[setting];
  begin_capture(setting);
  Interpreter::Json arguments = with(setting);
  arguments["keeps_copy"] = true;
  const Interpreter::Json made = python_.ask("finish_capture", arguments);
  const auto copy = std::make_shared<Graph::Description>(as_pointer<cudaGraph_t>(made.at("copy")));
  const uintptr_t replay = made.at("replay");
  return captured_[setting] = {
             [this, replay](cudaStream_t /*stream*/) { python_.call(replay, 0, true); },
             [this, copy, setting](cudaStream_t capturing) {
               if (!*copy) throw Unsupported("its graph cannot be copied");
               Graph::add_to_capture(capturing, copy->get());
               python_.ask("answer_from_graph", with(setting));
             }};
}

}  // namespace stratbench::bench
