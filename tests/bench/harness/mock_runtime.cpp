// Makes the CUDA runtime describe a GPU that cannot be used. The linker sends these calls here, and
// they pass through unless MOCK_RUNTIME is set to "DRIVER_VERSION ARCHITECTURE ERROR_CODE".
#include <cuda_runtime_api.h>

#include <fcntl.h>
#include <sys/file.h>

#include <cstdlib>
#include <fstream>
#include <optional>
#include <sstream>

namespace {

struct Mock {
  int driver = 0;
  int architecture = 0;
  int error = 0;
};

std::optional<Mock> mock() {
  const char* const setting = std::getenv("MOCK_RUNTIME");
  if (setting == nullptr) return std::nullopt;
  Mock read;
  std::istringstream(setting) >> read.driver >> read.architecture >> read.error;
  return read;
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the linker's names.
extern "C" {

cudaError_t __real_cudaDriverGetVersion(int* version);
cudaError_t __real_cudaGetDeviceCount(int* count);
cudaError_t __real_cudaSetDevice(int device);
cudaError_t __real_cudaGetDevice(int* device);
cudaError_t __real_cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device);
cudaError_t __real_cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* kernel);

cudaError_t __wrap_cudaDriverGetVersion(int* version) {
  const auto mocked = mock();
  if (!mocked) return __real_cudaDriverGetVersion(version);
  *version = mocked->driver;
  return cudaSuccess;
}

cudaError_t __wrap_cudaGetDeviceCount(int* count) {
  const auto mocked = mock();
  if (!mocked) return __real_cudaGetDeviceCount(count);
  // A fault of the driver shows at the first call, and missing code only when a kernel is loaded.
  if (mocked->error != cudaErrorNoKernelImageForDevice) {
    return static_cast<cudaError_t>(mocked->error);
  }
  *count = 4;
  return cudaSuccess;
}

/// Adds the device to the file that MOCK_OPENED names, or "taken" if another process has it open.
cudaError_t __wrap_cudaSetDevice(int device) {
  if (const char* const path = std::getenv("MOCK_OPENED")) {
    static const int file = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    const bool is_free = flock(file, LOCK_EX | LOCK_NB) == 0;
    std::ofstream(path, std::ios::app) << (is_free ? std::to_string(device) : "taken") << '\n';
  }
  return mock() ? cudaSuccess : __real_cudaSetDevice(device);
}

cudaError_t __wrap_cudaGetDevice(int* device) {
  return mock() ? cudaSuccess : __real_cudaGetDevice(device);
}

cudaError_t __wrap_cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  const auto mocked = mock();
  if (!mocked) return __real_cudaDeviceGetAttribute(value, attribute, device);
  const bool is_major = attribute == cudaDevAttrComputeCapabilityMajor;
  *value = is_major ? mocked->architecture / 10 : mocked->architecture % 10;
  return cudaSuccess;
}

cudaError_t __wrap_cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* kernel) {
  return mock() ? cudaErrorNoKernelImageForDevice
                : __real_cudaFuncGetAttributes(attributes, kernel);
}

}  // extern "C"
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
