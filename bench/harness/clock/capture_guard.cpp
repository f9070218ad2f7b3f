// While a blocking stream is capturing, any use of the default stream fails and spoils that
// capture. So an empty capture on such a stream runs beside each of the strategy's. The linker's
// --wrap sends the strategy's calls here, which leaves the shipped headers as they are.
#include <stratbench/bench/harness/clock/capture_guard.hpp>

#include <cuda_runtime_api.h>

#include <exception>
#include <mutex>
#include <stdexcept>
#include <utility>

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names.
extern "C" {
decltype(cudaStreamBeginCapture) __real_cudaStreamBeginCapture;
decltype(cudaStreamBeginCaptureToGraph) __real_cudaStreamBeginCaptureToGraph;
decltype(cudaStreamEndCapture) __real_cudaStreamEndCapture;
}

namespace stratbench::bench {
namespace {

class Sentinel {
 public:
  void arm() {
    const std::scoped_lock lock(mutex_);
    ++guards_;
  }

  /// Returns whether the default stream was used. Of nested guards, the innermost hears of it.
  bool disarm() {
    const std::scoped_lock lock(mutex_);
    // An exception may have left a capture open.
    if (open_captures_ > 0) finish();
    open_captures_ = 0;
    --guards_;
    return std::exchange(spoilt_, false);
  }

  cudaError_t after_begin(cudaError_t status) {
    const std::scoped_lock lock(mutex_);
    if (status == cudaSuccess && guards_ > 0 && open_captures_++ == 0) {
      cudaStreamCreate(&stream_);
      __real_cudaStreamBeginCapture(stream_, cudaStreamCaptureModeRelaxed);
    }
    return status;
  }

  cudaError_t after_end(cudaError_t status) {
    const std::scoped_lock lock(mutex_);
    if (open_captures_ == 1) finish();
    if (open_captures_ > 0) --open_captures_;
    return status;
  }

 private:
  void finish() {
    cudaGraph_t empty = nullptr;
    spoilt_ |= __real_cudaStreamEndCapture(stream_, &empty) == cudaErrorStreamCaptureInvalidated;
    if (empty != nullptr) cudaGraphDestroy(empty);
    cudaStreamDestroy(stream_);
  }

  std::mutex mutex_;
  int guards_ = 0;
  bool spoilt_ = false;
  int open_captures_ = 0;
  cudaStream_t stream_ = nullptr;
};

Sentinel sentinel;

}  // namespace

bool captures_use_default_stream(const std::function<void()>& step) {
  std::exception_ptr failure;
  sentinel.arm();
  try {
    step();
  } catch (...) {
    failure = std::current_exception();
  }
  if (sentinel.disarm()) return true;
  if (failure) std::rethrow_exception(failure);
  return false;
}

void with_guarded_captures(const std::function<void()>& step) {
  if (!captures_use_default_stream(step)) return;
  throw std::runtime_error(
      "it uses the default stream while it captures a graph, so that work is missing from the "
      "graph; pass the capturing stream to every launch, copy and library handle");
}

extern "C" cudaError_t __wrap_cudaStreamBeginCapture(cudaStream_t stream,
                                                     cudaStreamCaptureMode mode) {
  return sentinel.after_begin(__real_cudaStreamBeginCapture(stream, mode));
}

extern "C" cudaError_t __wrap_cudaStreamBeginCaptureToGraph(cudaStream_t stream, cudaGraph_t graph,
                                                            const cudaGraphNode_t* dependencies,
                                                            const cudaGraphEdgeData* edges,
                                                            size_t count,
                                                            cudaStreamCaptureMode mode) {
  return sentinel.after_begin(
      __real_cudaStreamBeginCaptureToGraph(stream, graph, dependencies, edges, count, mode));
}

extern "C" cudaError_t __wrap_cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  return sentinel.after_end(__real_cudaStreamEndCapture(stream, graph));
}
// NOLINTEND(bugprone-reserved-identifier)

}  // namespace stratbench::bench
