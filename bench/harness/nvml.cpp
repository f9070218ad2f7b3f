#include <stratbench/bench/harness/nvml.hpp>

#include <dlfcn.h>

#include <algorithm>

namespace stratbench::bench {

// nvml.h is missing from some toolkits, so the few calls are spelt out here.
template <class... Arguments>
bool Nvml::call(const char* function, Arguments... arguments) const {
  void* const address = library_ != nullptr ? dlsym(library_, function) : nullptr;
  return address != nullptr && reinterpret_cast<int (*)(Arguments...)>(address)(arguments...) == 0;
}

Nvml::Nvml(const std::string& bus_id) : library_(dlopen("libnvidia-ml.so.1", RTLD_NOW)) {
  if (!call("nvmlInit_v2") || !call("nvmlDeviceGetHandleByPciBusId_v2", bus_id.c_str(), &device_)) {
    library_ = nullptr;
  }
}

unsigned Nvml::other_processes() const {
  // Given no room for the list, the call fails but still counts. Process IDs would be of no use,
  // since a container sees other ones than the driver does.
  unsigned count = 0;
  call("nvmlDeviceGetComputeRunningProcesses_v3", device_, &count, static_cast<void*>(nullptr));
  return std::max(count, 1U) - 1;
}

uint64_t Nvml::clock_event_reasons() const {
  unsigned long long reasons = 0;
  // Drivers before 535 know only the second name.
  if (!call("nvmlDeviceGetCurrentClocksEventReasons", device_, &reasons)) {
    call("nvmlDeviceGetCurrentClocksThrottleReasons", device_, &reasons);
  }
  return reasons;
}

}  // namespace stratbench::bench
