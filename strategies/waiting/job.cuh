// The job of waiting: launch one kernel of a known length, and return once it has done its work.
//
// The strategies differ only in what the host thread does meanwhile. The device's wait policy
// belongs to the whole process, so the caller sets it, with cudaSetDeviceFlags(kWaitPolicy).
// A strategy serves one thread and one stream at a time, on the device that it was constructed on.
#pragma once

#include <stratbench/core/launch.cuh>
#include <stratbench/core/ptx.cuh>
#include <stratbench/core/strategy.hpp>
#include <stratbench/core/stream.hpp>

#include <cstdint>

namespace stratbench::waiting {

struct Job {
  uint64_t nanoseconds;
  volatile uint32_t* finished;  ///< In pinned memory. Each kernel writes its own number there.
};

template <int = 0>
__global__ void work_for(Job job, uint32_t number) {
  for (const uint64_t start = device_nanoseconds();
       device_nanoseconds() - start < job.nanoseconds;) {
  }
  *job.finished = number;
}

class Launcher {
 public:
  static constexpr unsigned kWaitPolicy = cudaDeviceScheduleAuto;

  explicit Launcher(const Job& job) : job_(job) {}

  [[nodiscard]] bool has_finished() const { return *job_.finished == number_; }
  void rebind(const Job& job) { job_ = job; }

 protected:
  void launch_work(cudaStream_t stream) {
    number_ = *job_.finished + 1;
    launch(work_for<>, {}, stream, job_, number_);
  }

 private:
  Job job_;
  uint32_t number_ = 0;
};

}  // namespace stratbench::waiting
