#include <stratbench/bench/harness/errors.hpp>
#include <stratbench/bench/harness/machine/machine.hpp>
#include <stratbench/bench/harness/machine/nvml.hpp>
#include <stratbench/core/cgroup.hpp>
#include <stratbench/core/device.cuh>
#include <stratbench/core/thread_team.hpp>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <fstream>
#include <iomanip>
#include <limits>

namespace stratbench::bench {
namespace {

std::string version_text(int version) { return text(version / 1000, ".", version % 1000 / 10); }

/// The value of a "key: value" line in a file under /proc.
std::string proc_field(const char* path, const std::string& key) {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    const size_t value = line.find_first_not_of(" \t:", key.size());
    if (line.rfind(key, 0) == 0 && value != std::string::npos) return line.substr(value);
  }
  return "unknown";
}

std::string uuid_text(const cudaUUID_t& uuid) {
  std::string digits;
  for (size_t index = 0; index < sizeof uuid.bytes; ++index) {
    const bool opens_a_group = index >= 4 && index <= 10 && index % 2 == 0;
    digits += text(opens_a_group ? "-" : "", std::hex, std::setw(2), std::setfill('0'),
                   +static_cast<unsigned char>(uuid.bytes[index]));
  }
  return digits;
}

Gpu describe_current_gpu() {
  cudaDeviceProp properties{};
  STRATBENCH_CHECK(cudaGetDeviceProperties(&properties, current_device()));
  std::array<char, 32> bus_id{};
  STRATBENCH_CHECK(cudaDeviceGetPCIBusId(bus_id.data(), bus_id.size(), current_device()));
  return {properties.name,
          bus_id.data(),
          uuid_text(properties.uuid),
          properties.major * 10 + properties.minor,
          properties.multiProcessorCount,
          properties.totalGlobalMem,
          static_cast<size_t>(properties.l2CacheSize),
          device_attribute(cudaDevAttrClockRate) / 1000.0,
          device_attribute(cudaDevAttrHostNativeAtomicSupported) != 0};
}

std::string why_no_code_runs() {
  constexpr int kOldestArchitecture = 75;
  constexpr int kNewestOfToolkit = CUDART_VERSION < 12080 ? 90 : CUDART_VERSION < 12090 ? 120 : 121;
  const int own = 10 * device_attribute(cudaDevAttrComputeCapabilityMajor) +
                  device_attribute(cudaDevAttrComputeCapabilityMinor);
  if (own < kOldestArchitecture) {
    return text("the GPU is sm_", own, ", which is too old: stratbench needs sm_",
                kOldestArchitecture, " or later; pick another with --device");
  }
  if (own > kNewestOfToolkit) {
    return text("the GPU is sm_", own, ", which is newer than CUDA ", version_text(CUDART_VERSION),
                "; build with a newer toolkit, or with CMAKE_CUDA_ARCHITECTURES=", kNewestOfToolkit,
                "-virtual");
  }
  return text("this binary was built for another GPU, and has no code for sm_", own,
              "; build it again with CMAKE_CUDA_ARCHITECTURES=", own);
}

/// Why a GPU that is there cannot be used; empty if the error says that there is none.
std::string why_unusable(cudaError_t error, int driver) {
  const char* const visible = std::getenv("CUDA_VISIBLE_DEVICES");
  const bool is_hidden = visible != nullptr && (visible[0] == '\0' || visible[0] == '-');
  if (driver == 0 || is_hidden || error == cudaSuccess) return {};
  switch (error) {
    case cudaErrorInsufficientDriver:
    case cudaErrorUnsupportedPtxVersion:
      return text("the driver is for CUDA ", version_text(driver), ", and this binary was built ",
                  "with ", version_text(CUDART_VERSION),
                  "; update the driver, or build with a toolkit that is no newer than it");
    case cudaErrorSystemDriverMismatch:
    case cudaErrorCompatNotSupportedOnDevice:
      return "the driver's library does not match its kernel module; restart the machine after an "
             "update, or take a compat folder out of LD_LIBRARY_PATH";
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorInvalidDeviceFunction:
      return why_no_code_runs();
    case cudaErrorNoDevice:
    case cudaErrorStubLibrary:
      return {};
    case cudaErrorSystemNotReady:
      return "the system is not ready; start nvidia-fabricmanager, or wait until it has started";
    case cudaErrorMpsConnectionFailed:
      return "the MPS server does not answer; start its daemon, or unset CUDA_MPS_PIPE_DIRECTORY";
    default:
      return text("the driver gives error ", error, " (", cudaGetErrorString(error),
                  "); see nvidia-smi, and restart the machine if that lasts");
  }
}

}  // namespace

Machine Machine::open(std::optional<int> device, int local_rank) {
  Machine machine;
  machine.cpu = proc_field("/proc/cpuinfo", "model name");
  machine.cores = usable_cores();
  machine.toolkit = version_text(CUDART_VERSION);
  int driver = 0;
  cudaDriverGetVersion(&driver);
  machine.driver = driver == 0 ? "none" : "for CUDA " + version_text(driver);

  const cudaError_t status = cudaGetDeviceCount(&machine.devices);
  if (device && *device >= machine.devices && why_unusable(status, driver).empty()) {
    throw BadInput(text("--device ", *device, ": this machine has ", machine.devices, " GPUs"));
  }
  const int chosen = device.value_or(local_rank % std::max(machine.devices, 1));
  try {
    throw_on_error(status, "cudaGetDeviceCount");
    STRATBENCH_CHECK(cudaSetDevice(chosen));
    compiled_architecture();  // Fails if the binary holds no code for this GPU.
    Gpu& gpu = machine.gpu.emplace(describe_current_gpu());
    const Nvml nvml(gpu.bus_id, gpu.uuid);
    gpu.link = nvml.link();
    gpu.other_processes = nvml.other_processes();
    gpu.throttle_reasons = throttle_reasons(nvml.clock_events());
    if (const std::string version = nvml.driver_version(); !version.empty()) {
      machine.driver = version + " " + machine.driver;
    }
  } catch (const CudaError& error) {
    // Falling back to the CPU would name it the winner on a machine that has a GPU.
    if (error.code() == cudaErrorMemoryAllocation || error.code() == cudaErrorDevicesUnavailable) {
      const bool full = error.code() == cudaErrorMemoryAllocation;
      throw BadInput(text("GPU ", chosen,
                          full ? " is there, but its memory is full" : " is there, but is taken",
                          "; stop what uses it (see nvidia-smi), or pick another with --device"));
    }
    machine.why_no_gpu = why_unusable(error.code(), driver);
    machine.has_unusable_gpu = !machine.why_no_gpu.empty();
    if (!machine.has_unusable_gpu) {
      machine.why_no_gpu = driver == 0 ? "no NVIDIA driver" : cudaGetErrorString(error.code());
    }
  }
  return machine;
}

std::string Machine::why_not(const Info& strategy) const {
  if (strategy.on_cpu()) return {};
  if (has_unusable_gpu) return why_no_gpu;
  return gpu ? unmet_need(strategy.needs) : "no GPU (" + why_no_gpu + ")";
}

double free_host_bytes() {
  const std::string available = proc_field("/proc/meminfo", "MemAvailable");
  const double in_machine =
      available == "unknown" ? std::numeric_limits<double>::max() : std::stod(available) * 1024;
  return std::min(in_machine, cgroup::free_bytes());
}

}  // namespace stratbench::bench
