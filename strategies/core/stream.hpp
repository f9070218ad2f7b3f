// Owners of streams and events, and the two ways in which the host waits for a stream.
#pragma once

#include <stratbench/core/error.hpp>

#include <cuda_runtime_api.h>

#include <memory>
#include <stdexcept>
#include <type_traits>

namespace stratbench {

namespace detail {
template <auto Destroy>
struct Destroyer {
  template <class Handle>
  void operator()(Handle handle) const {
    Destroy(handle);
  }
};
}  // namespace detail

/// Owns a CUDA handle, which `Destroy` releases.
template <class Handle, auto Destroy>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, detail::Destroyer<Destroy>>;

/// A stream that does not synchronise with the legacy default stream.
class Stream {
 public:
  Stream() {
    cudaStream_t stream = nullptr;
    STRATBENCH_CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    stream_.reset(stream);
  }

  operator cudaStream_t() const { return stream_.get(); }

 private:
  Owned<cudaStream_t, cudaStreamDestroy> stream_;
};

/// A mark in a stream that the host or another stream can wait for.
class Event {
 public:
  Event() {
    cudaEvent_t event = nullptr;
    STRATBENCH_CHECK(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
    event_.reset(event);
  }

  void record(cudaStream_t stream) const {
    STRATBENCH_CHECK(cudaEventRecord(event_.get(), stream));
  }
  void wait() const { STRATBENCH_CHECK(cudaEventSynchronize(event_.get())); }

  /// Later work in `stream` waits for the mark; the host does not.
  void make_stream_wait(cudaStream_t stream) const {
    STRATBENCH_CHECK(cudaStreamWaitEvent(stream, event_.get(), 0));
  }

 private:
  Owned<cudaEvent_t, cudaEventDestroy> event_;
};

inline void wait(cudaStream_t stream) { STRATBENCH_CHECK(cudaStreamSynchronize(stream)); }

/// Spins until `ready()`, which work in `stream` is to bring about. Throws if that work dies, or
/// ends without doing so.
template <class Ready>
void spin_until(Ready ready, cudaStream_t stream) {
  // Asking the driver takes a microsecond, so it is left until the wait is already long.
  constexpr int kSpinsBetweenQueries = 65536;
  for (;;) {
    for (int spin = 0; spin < kSpinsBetweenQueries; ++spin) {
      if (ready()) return;
    }
    const cudaError_t status = cudaStreamQuery(stream);
    if (status == cudaErrorNotReady) continue;
    throw_on_error(status, "cudaStreamQuery");
    if (ready()) return;
    throw std::runtime_error("the kernel ended without answering");
  }
}

}  // namespace stratbench
