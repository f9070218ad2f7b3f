// Stands in for the strategies' header of the same name.
#pragma once

#include <emulator.hpp>

namespace stratbench {

inline uint64_t device_nanoseconds() { return emulator::nanoseconds(); }
inline void sync_named_barrier(int threads) { emulator::sync_some_of_block(threads); }

}  // namespace stratbench
