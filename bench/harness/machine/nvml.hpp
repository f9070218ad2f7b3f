// What only the driver's management library knows about a GPU. The library is loaded at run time,
// so a binary starts without it, and what the driver will not say counts as nothing seen.
#pragma once

#include <string>

namespace stratbench::bench {

class Nvml {
 public:
  Nvml(const std::string& bus_id, const std::string& uuid);

  [[nodiscard]] std::string driver_version() const;
  /// Such as "PCIe 5 x16".
  [[nodiscard]] std::string link() const;
  /// The processes besides this one that compute or draw on the GPU, or on our MIG instance.
  [[nodiscard]] unsigned other_processes() const;
  /// The bits for the reasons why the clock is held down, which `throttle_reasons` names.
  [[nodiscard]] unsigned long long clock_events() const;

 private:
  template <class... Arguments>
  bool call(const char* function, Arguments... arguments) const;

  void* library_;
  void* device_ = nullptr;
  /// The device, or under MIG our instance of it. Null if that cannot be found.
  void* own_share_ = nullptr;
};

/// The other events, such as an idle GPU or a clock that the owner set, are not throttling.
std::string throttle_reasons(unsigned long long clock_events);

}  // namespace stratbench::bench
