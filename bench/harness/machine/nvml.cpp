#include <stratbench/bench/harness/errors.hpp>
#include <stratbench/bench/harness/machine/nvml.hpp>

#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <map>
#include <vector>

namespace stratbench::bench {

// nvml.h is missing from some toolkits, so the few calls are spelt out here.
template <class... Arguments>
bool Nvml::call(const char* function, Arguments... arguments) const {
  void* const address = library_ != nullptr ? dlsym(library_, function) : nullptr;
  return address != nullptr && reinterpret_cast<int (*)(Arguments...)>(address)(arguments...) == 0;
}

Nvml::Nvml(const std::string& bus_id, const std::string& uuid)
    : library_(dlopen("libnvidia-ml.so.1", RTLD_NOW)) {
  if (!call("nvmlInit_v2") || !call("nvmlDeviceGetHandleByPciBusId_v2", bus_id.c_str(), &device_)) {
    library_ = nullptr;
  }
  unsigned has_mig = 0;
  unsigned pending = 0;
  call("nvmlDeviceGetMigMode", device_, &has_mig, &pending);
  if (has_mig == 0) {
    own_share_ = device_;
  } else {
    call("nvmlDeviceGetHandleByUUID", ("MIG-" + uuid).c_str(), &own_share_);
  }
}

std::string Nvml::driver_version() const {
  std::array<char, 96> version{};
  call("nvmlSystemGetDriverVersion", version.data(), unsigned{version.size() - 1});
  return version.data();
}

std::string Nvml::link() const {
  unsigned generation = 0;
  unsigned width = 0;
  const bool is_known = call("nvmlDeviceGetMaxPcieLinkGeneration", device_, &generation) &&
                        call("nvmlDeviceGetCurrPcieLinkWidth", device_, &width);
  return is_known ? text("PCIe ", generation, " x", width) : "unknown";
}

unsigned Nvml::other_processes() const {
  // Given no room for the list, the call fails but still counts. Process IDs would be of no use,
  // since a container sees other ones than the driver does.
  const auto count = [&](const char* function) {
    unsigned found = 0;
    if (own_share_ != nullptr) call(function, own_share_, &found, static_cast<void*>(nullptr));
    return found;
  };
  return std::max(count("nvmlDeviceGetComputeRunningProcesses_v3"), 1U) - 1 +
         count("nvmlDeviceGetGraphicsRunningProcesses_v3");
}

unsigned long long Nvml::clock_events() const {
  unsigned long long reasons = 0;
  // Drivers before 535 know only the second name.
  if (!call("nvmlDeviceGetCurrentClocksEventReasons", device_, &reasons)) {
    call("nvmlDeviceGetCurrentClocksThrottleReasons", device_, &reasons);
  }
  return reasons;
}

std::string throttle_reasons(unsigned long long clock_events) {
  const std::map<unsigned, const char*> names = {{0x4, "power cap"},
                                                 {0x8, "hardware slowdown"},
                                                 {0x20, "temperature"},
                                                 {0x40, "hardware temperature"},
                                                 {0x80, "power brake"}};
  std::vector<const char*> reasons;
  for (const auto& [bit, name] : names) {
    if ((clock_events & bit) != 0) reasons.push_back(name);
  }
  return joined(reasons, " and ");
}

}  // namespace stratbench::bench
