// What only the driver's management library knows about a GPU. The library is loaded at run time,
// so a binary starts without it, and what the driver will not say counts as nothing seen.
#pragma once

#include <cstdint>
#include <string>

namespace stratbench::bench {

class Nvml {
 public:
  explicit Nvml(const std::string& bus_id);

  /// The processes besides this one that have a context on the GPU.
  [[nodiscard]] unsigned other_processes() const;
  /// NVML's bits for the reasons why the clock is held down.
  [[nodiscard]] uint64_t clock_event_reasons() const;

 private:
  template <class... Arguments>
  bool call(const char* function, Arguments... arguments) const;

  void* library_;
  void* device_ = nullptr;
};

}  // namespace stratbench::bench
