// Stands in for libnvidia-ml.so.1, since a test must not make a real GPU throttle. It reports the
// power cap, and an idle clock, which is no throttling. Its one GPU is a consumer card.
#include <cstdio>

extern "C" {

int nvmlInitWithFlags(unsigned /*flags*/) { return 0; }

int nvmlShutdown() { return 0; }

int nvmlDeviceGetCount_v2(unsigned* count) {
  *count = 1;
  return 0;
}

int nvmlDeviceGetHandleByIndex_v2(unsigned /*index*/, void** /*device*/) { return 0; }

int nvmlDeviceGetName(void* /*device*/, char* name, unsigned room) {
  return std::snprintf(name, room, "Mock GeForce") < 0 ? 1 : 0;
}

int nvmlDeviceGetCudaComputeCapability(void* /*device*/, int* major, int* minor) {
  *major = 8;
  *minor = 9;
  return 0;
}

int nvmlInit_v2() { return 0; }

int nvmlDeviceGetHandleByPciBusId_v2(const char* /*bus_id*/, void** /*device*/) { return 0; }

int nvmlDeviceGetCurrentClocksEventReasons(void* /*device*/, unsigned long long* reasons) {
  *reasons = 0x4U | 0x1U;
  return 0;
}
}
