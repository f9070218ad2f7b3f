// A CUDA event that keeps the time on the GPU's clock.
#pragma once

#include <stratbench/core/stream.hpp>

namespace stratbench::bench {

class TimingEvent {
 public:
  TimingEvent();

  void record(cudaStream_t stream) const;
  /// Records it after the work of every stream. Returns false on a driver older than CUDA 12.5.
  [[nodiscard]] bool record_all_streams() const;
  /// Both events must have happened.
  [[nodiscard]] double seconds_since(const TimingEvent& start) const;

 private:
  Owned<cudaEvent_t, cudaEventDestroy> event_;
};

}  // namespace stratbench::bench
