#include <stratbench/bench/harness/errors.hpp>
#include <stratbench/bench/harness/machine/conditions.hpp>
#include <stratbench/bench/harness/machine/nvml.hpp>

#include <algorithm>
#include <cstdlib>

namespace stratbench::bench {
namespace {

bool launches_block() {
  const char* const setting = std::getenv("CUDA_LAUNCH_BLOCKING");
  return setting != nullptr && std::strtol(setting, nullptr, 10) != 0;
}

}  // namespace

void ConditionWatch::look() {
  // Asking can take as long as a sample, and no process makes and ends a context this quickly.
  constexpr double kSecondsBetweenLooks = 0.02;
  if (!machine_.gpu) return;
  if (since_last_look_ && since_last_look_->seconds() < kSecondsBetweenLooks) return;
  since_last_look_.emplace();
  static const Nvml nvml(machine_.gpu->bus_id, machine_.gpu->uuid);
  other_processes_ = std::max(other_processes_, nvml.other_processes());
  clock_events_ |= nvml.clock_events();
}

std::vector<PointCondition> ConditionWatch::seen(std::optional<double> clock_mhz) const {
  std::vector<PointCondition> conditions;
  if (study_.host_code_unoptimised) {
    conditions.push_back(
        {"debug_build", "this is a debug build: the host code was compiled without optimisation"});
  }
  if (!machine_.gpu) return conditions;
  if (study_.device_code_debuggable) {
    conditions.push_back(
        {"debug_build", "this is a debug build: the kernels were compiled with -G"});
  }
  if (launches_block()) {
    conditions.push_back(
        {"launch_blocking", "CUDA_LAUNCH_BLOCKING was set, so every launch waited for its kernel"});
  }
  if (other_processes_ > 0) conditions.push_back({"other_process", "another process used the GPU"});
  if (const std::string reasons = throttle_reasons(clock_events_); !reasons.empty()) {
    conditions.push_back({"throttled", text("the driver throttled the GPU (", reasons, ")")});
  } else if (clock_mhz && is_throttled(*machine_.gpu, *clock_mhz)) {
    conditions.push_back({"throttled", "the GPU ran well below its peak clock"});
  }
  return conditions;
}

bool is_throttled(const Gpu& gpu, double clock_mhz) {
  return clock_mhz < 0.85 * gpu.peak_clock_mhz;
}

std::optional<PointCondition> beyond_ceiling(const Info& strategy, double seconds, const Work& work,
                                             const Gpu& gpu, const Ceilings& ceilings) {
  // Output with gaps is laid out otherwise, so the point does not count its bytes.
  if (strategy.on_cpu() || (strategy.gives_up & gives_up::dense_output) != 0) return std::nullopt;
  const auto l2_bytes = static_cast<double>(gpu.l2_bytes);
  const double missed_share =
      work.resident_bytes > l2_bytes ? 1 - l2_bytes / work.resident_bytes : 0;
  const double memory_seconds = missed_share * work.device_bytes / ceilings.device_bytes;
  const double link_seconds = std::max(work.bytes_to_host / ceilings.bytes_to_host,
                                       work.bytes_to_device / ceilings.bytes_to_device);
  // A probe on a shared host can come out this much low.
  constexpr double kProbeError = 1.25;
  if (std::max(memory_seconds, link_seconds) <= kProbeError * seconds) return std::nullopt;
  return PointCondition{
      "beyond_ceiling",
      text(strategy.name, " is quicker than ",
           memory_seconds > link_seconds ? "device memory and L2 allow" : "the link allows",
           ": it leaves work out, or the study overstates its bytes")};
}

}  // namespace stratbench::bench
