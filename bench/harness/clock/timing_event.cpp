#include <stratbench/bench/harness/clock/timing_event.hpp>

#include <cuda.h>
#include <dlfcn.h>

namespace stratbench::bench {
namespace {

/// The driver is not linked, so that a study starts on a machine that has none.
template <class... Arguments>
bool call_driver(const char* function, Arguments... arguments) {
  static void* const driver = dlopen("libcuda.so.1", RTLD_NOW);
  void* const address = driver != nullptr ? dlsym(driver, function) : nullptr;
  return address != nullptr &&
         reinterpret_cast<CUresult (*)(Arguments...)>(address)(arguments...) == CUDA_SUCCESS;
}

}  // namespace

TimingEvent::TimingEvent() {
  cudaEvent_t event = nullptr;
  STRATBENCH_CHECK(cudaEventCreate(&event));
  event_.reset(event);
}

void TimingEvent::record(cudaStream_t stream) const {
  STRATBENCH_CHECK(cudaEventRecord(event_.get(), stream));
}

bool TimingEvent::record_all_streams() const {
  CUcontext context = nullptr;
  return call_driver("cuCtxGetCurrent", &context) &&
         call_driver("cuCtxRecordEvent", context, event_.get());
}

double TimingEvent::seconds_since(const TimingEvent& start) const {
  float milliseconds = 0;
  STRATBENCH_CHECK(cudaEventElapsedTime(&milliseconds, start.event_.get(), event_.get()));
  return 1e-3 * milliseconds;
}

}  // namespace stratbench::bench
