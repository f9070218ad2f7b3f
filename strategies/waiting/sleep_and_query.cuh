// sleep_and_query: the host sleeps for 50 us at a time, and asks cudaStreamQuery in between.
//
// It needs no interrupt, but is late by half a sleep on average. Some hosts sleep for far longer
// than they are asked to.
//
// It pays when one thread watches several streams, or has to give up after a time.
#pragma once

#include <stratbench/waiting/job.cuh>

#include <chrono>
#include <thread>

namespace stratbench::waiting {

struct SleepAndQuery : Launcher {
  static constexpr Info info =
      as_rival({"sleep_and_query", "Short sleeps between calls of cudaStreamQuery"});
  using Launcher::Launcher;

  void run(cudaStream_t stream) {
    launch_work(stream);
    cudaError_t status = cudaSuccess;
    while ((status = cudaStreamQuery(stream)) == cudaErrorNotReady) {
      std::this_thread::sleep_for(std::chrono::microseconds(50));
    }
    throw_on_error(status, "cudaStreamQuery");
  }
};

}  // namespace stratbench::waiting
