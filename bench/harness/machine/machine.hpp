// The machine under test: what it is, what it cannot run, and its measured ceilings.
#pragma once

#include <stratbench/bench/harness/study.hpp>

#include <cstddef>
#include <optional>
#include <string>

namespace stratbench::bench {

struct Gpu {
  std::string name;
  std::string bus_id;
  std::string uuid;  ///< Under MIG, that of the instance.
  int architecture = 0;
  int multiprocessors = 0;
  size_t memory_bytes = 0;
  size_t l2_bytes = 0;
  double peak_clock_mhz = 0;
  bool host_native_atomics = false;  ///< Whether atomics on mapped memory are atomic with the CPU.
  std::string link = {};
  /// What the driver saw when the GPU was opened.
  unsigned other_processes = 0;
  std::string throttle_reasons = {};
};

struct Machine {
  std::optional<Gpu> gpu;
  std::string why_no_gpu;
  int devices = 0;
  std::string driver;
  std::string toolkit;
  std::string cpu;
  int cores = 0;
  /// Whether there is a GPU that cannot be used. `why_no_gpu` then says why.
  bool has_unusable_gpu = false;

  /// Makes `device`, or else that of the local rank, current. Throws BadInput if one is named but
  /// absent, or if other processes leave no room on it.
  static Machine open(std::optional<int> device, int local_rank = 0);

  /// Empty if the strategy can run here.
  [[nodiscard]] std::string why_not(const Info& strategy) const;
};

double free_host_bytes();

/// Rates are per second.
struct Ceilings {
  double launch_seconds = 0;
  double device_bytes = 0;
  double bytes_to_host = 0;
  double bytes_to_device = 0;
  double double_flops = 0;
  double float_flops = 0;

  [[nodiscard]] double floor_seconds(const Work& work) const;
};

/// Probes once a process, which also warms the GPU up. Empty if it has too little free memory.
std::optional<Ceilings> probe_ceilings();

double probe_clock_mhz();

}  // namespace stratbench::bench
