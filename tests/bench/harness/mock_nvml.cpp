// Stands in for libnvidia-ml.so.1, since a test must not make a real GPU throttle. It reports the
// power cap, and an idle clock, which is no throttling.
extern "C" {

int nvmlInit_v2() { return 0; }

int nvmlDeviceGetHandleByPciBusId_v2(const char* /*bus_id*/, void** /*device*/) { return 0; }

int nvmlDeviceGetCurrentClocksEventReasons(void* /*device*/, unsigned long long* reasons) {
  *reasons = 0x4U | 0x1U;
  return 0;
}
}
