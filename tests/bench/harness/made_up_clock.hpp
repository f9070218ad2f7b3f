// A clock that the test moves itself. In a program that links made_up_clock.cpp, it takes the place
// of the C library's, also for std::chrono.
#pragma once

#include <cstdint>

namespace made_up_clock {

/// It starts far ahead of the real clock, which the watchdog's thread keeps, so no deadline passes.
inline int64_t nanoseconds = 100'000'000'000'000'000;
/// Code that spins on the clock ends only if reading it takes time.
inline int64_t nanoseconds_per_reading = 0;
inline thread_local bool is_kept = false;

}  // namespace made_up_clock
