// Finds out whether a strategy returns before its work is done.
//
// The clock stops when `run` returns, so that a kernel may hand over its answer before it retires.
// A strategy that merely forgot to wait looks the same from outside, and passes a check that comes
// after a synchronise. The audit tells the two apart; the clock then waits for the forgetful one.
#pragma once

#include <stratbench/bench/harness/study.hpp>

#include <cuda_runtime_api.h>

#include <string>

namespace stratbench::bench {

/// A run's tail is the time from its return until cudaDeviceSynchronize has returned too.
struct TailLimits {
  /// Halfway between the tail of an empty kernel that was waited for, and that of one that was not.
  double retiring_seconds = 0;
  /// Under WSL2, the driver may hold a launch back until the synchronise.
  bool launches_start_unasked = false;

  /// Probe when the point's strategies exist, since a synchronise takes longer for every stream.
  static TailLimits probe(cudaStream_t stream);

  /// Whether the tail shows that work was left, and enough of it to matter. A synchronise can be
  /// slow on an idle GPU too, so a long tail is set against that of one more run, which lingers
  /// until any work must have ended.
  [[nodiscard]] bool shows_work(double run_seconds, double tail_seconds,
                                const std::function<double()>& tail_after_lingering) const;
};

struct Audit {
  /// Whether the answer was seen to be whole while the kernel still ran.
  bool answers_early = false;
  /// The likely reason why work was left unfinished; empty if none was.
  std::string cause;

  /// If not, the samples' tails must decide.
  [[nodiscard]] bool is_conclusive() const { return answers_early || !cause.empty(); }
};

/// May run the strategy once more. The times are those of its usual run.
Audit audit_return(StrategyInstance& instance, cudaStream_t stream, const TailLimits& limits,
                   double run_seconds, double tail_seconds);

/// Runs the strategy once more.
bool leaves_work_in_default_stream(StrategyInstance& instance, cudaStream_t stream);

/// What became of the work of a call that was made while no kernel could start.
struct WorkAtReturn {
  bool was_waited_for = false;
  bool is_in_a_blocking_stream = false;  ///< The default stream is one.
  bool is_in_the_per_thread_stream = false;
  bool is_in_any_stream = false;  ///< It shows only if it takes several microseconds.
};

/// The call takes about `seconds` if it waits for nothing. The GPU is idle afterwards.
WorkAtReturn call_on_held_gpu(const std::function<void()>& call, double seconds);

extern const char* const kDefaultStreamCause;
extern const char* const kOtherStreamCause;

}  // namespace stratbench::bench
