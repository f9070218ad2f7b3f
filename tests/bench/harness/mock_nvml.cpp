// Stands in for libnvidia-ml.so.1, since a test must not make a real GPU throttle. It reports the
// power cap, and an idle clock, which is no throttling. Two made-up bus ids have other users.
#include <string_view>

namespace {

struct Device {
  unsigned computing;
  unsigned drawing = 0;
  bool has_mig = false;
};

Device alone{1};
Device with_a_desktop{1, 2};
Device shared_out{7, 0, true};
Device our_instance{2};

}  // namespace

extern "C" {

int nvmlInit_v2() { return 0; }

int nvmlDeviceGetHandleByPciBusId_v2(const char* bus_id, Device** device) {
  const std::string_view id = bus_id;
  *device = id == "desktop" ? &with_a_desktop : id == "mig" ? &shared_out : &alone;
  return 0;
}

int nvmlDeviceGetHandleByUUID(const char* uuid, Device** device) {
  if (std::string_view(uuid) != "MIG-ours") return 6;
  *device = &our_instance;
  return 0;
}

int nvmlDeviceGetMigMode(const Device* device, unsigned* current, unsigned* pending) {
  *current = *pending = device->has_mig ? 1 : 0;
  return 0;
}

int nvmlDeviceGetComputeRunningProcesses_v3(const Device* device, unsigned* count, void* /*list*/) {
  *count = device->computing;
  return 7;
}

int nvmlDeviceGetGraphicsRunningProcesses_v3(const Device* device, unsigned* count,
                                             void* /*list*/) {
  *count = device->drawing;
  return 7;
}

int nvmlDeviceGetCurrentClocksEventReasons(void* /*device*/, unsigned long long* reasons) {
  *reasons = 0x4U | 0x1U;
  return 0;
}
}
