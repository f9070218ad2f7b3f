#include "made_up_clock.hpp"

#include <sys/syscall.h>
#include <unistd.h>

#include <ctime>

extern "C" int clock_gettime(clockid_t clock, timespec* time) noexcept {
  using namespace made_up_clock;
  if (!is_kept) return static_cast<int>(syscall(SYS_clock_gettime, clock, time));
  nanoseconds += nanoseconds_per_reading;
  *time = {nanoseconds / 1'000'000'000, nanoseconds % 1'000'000'000};
  return 0;
}
