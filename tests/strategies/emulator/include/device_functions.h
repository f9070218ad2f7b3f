// The built-in variables and functions of device code.
#pragma once

#include <emulator.hpp>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <type_traits>
#include <utility>

struct uint3 {
  unsigned x, y, z;
};

struct alignas(16) double2 {
  double x, y;
};

struct alignas(8) uint2 {
  unsigned x, y;
};

struct alignas(16) uint4 {
  unsigned x, y, z, w;
};

struct dim3 {
  constexpr dim3(unsigned size = 1) : x(size) {}
  unsigned x;
};

inline uint3 threadIdx, blockIdx;
inline dim3 blockDim, gridDim;

template <class A, class B>
std::common_type_t<A, B> min(A a, B b) {
  return std::min<std::common_type_t<A, B>>(a, b);
}
template <class A, class B>
std::common_type_t<A, B> max(A a, B b) {
  return std::max<std::common_type_t<A, B>>(a, b);
}

namespace emulator {

template <class To, class From>
To bits_of(const From& from) {
  To to{};
  std::memcpy(&to, &from, std::min(sizeof to, sizeof from));
  return to;
}

inline unsigned lane() { return threadIdx.x % 32; }

/// A lane that takes no part gives an undefined value.
template <class T>
T value_of_lane(const char* operation, unsigned mask, T value, unsigned source) {
  const auto met = meet_warp(operation, mask, bits_of<uint64_t>(value));
  return bits_of<T>((met->lanes >> source & 1U) != 0 ? met->values[source] : ~uint64_t{0});
}

template <class T, class Combine>
T over_lanes(const char* operation, unsigned mask, T value, Combine combine) {
  const auto met = meet_warp(operation, mask, bits_of<uint64_t>(value));
  for (unsigned other = 0; other < 32; ++other) {
    if ((met->lanes >> other & 1U) != 0) value = combine(value, bits_of<T>(met->values[other]));
  }
  return value;
}

}  // namespace emulator

using std::fma;
inline double rsqrt(double value) { return 1 / std::sqrt(value); }

template <class T>
T __ldcg(const T* address) {
  return *address;
}
template <class T>
T __ldg(const T* address) {
  return *address;
}

inline int __popc(unsigned bits) { return __builtin_popcount(bits); }
inline int __clz(unsigned bits) { return bits == 0 ? 32 : __builtin_clz(bits); }
inline int __double2loint(double value) { return emulator::bits_of<int>(value); }
inline int __double2hiint(double value) {
  return static_cast<int>(emulator::bits_of<uint64_t>(value) >> 32U);
}
inline double __hiloint2double(int high, int low) {
  return emulator::bits_of<double>(static_cast<uint64_t>(high) << 32U | static_cast<unsigned>(low));
}

[[noreturn]] inline void __trap() { emulator::fault("a kernel trapped"); }
inline void __syncthreads() { emulator::sync_block(false); }
inline int __syncthreads_or(int predicate) { return emulator::sync_block(predicate != 0); }
inline void __syncwarp(unsigned mask = ~0U) { emulator::meet_warp("syncwarp", mask, 0); }
inline void __threadfence() { emulator::yield(); }

// A dependent launch starts only after the kernel before it.
inline void cudaGridDependencySynchronize() {}
inline void cudaTriggerProgrammaticLaunchCompletion() {}

template <class T>
T __shfl_sync(unsigned mask, T value, int source) {
  return emulator::value_of_lane("shfl", mask, value, source & 31);
}
template <class T>
T __shfl_xor_sync(unsigned mask, T value, int bits) {
  return emulator::value_of_lane("shfl_xor", mask, value, (emulator::lane() ^ bits) & 31);
}
template <class T>
T __shfl_up_sync(unsigned mask, T value, unsigned distance) {
  const unsigned lane = emulator::lane();
  return emulator::value_of_lane("shfl_up", mask, value, lane < distance ? lane : lane - distance);
}

inline unsigned __ballot_sync(unsigned mask, bool predicate) {
  return emulator::over_lanes("ballot", mask, unsigned{predicate} << emulator::lane(),
                              std::bit_or<>{});
}
inline bool __any_sync(unsigned mask, bool predicate) {
  return __ballot_sync(mask, predicate) != 0;
}
inline bool __all_sync(unsigned mask, bool predicate) { return !__any_sync(mask, !predicate); }
inline unsigned __reduce_add_sync(unsigned mask, unsigned value) {
  // The lanes that are combined with this one's value include itself.
  return emulator::over_lanes("reduce_add", mask, value, std::plus<>{}) - value;
}
inline unsigned __reduce_or_sync(unsigned mask, unsigned value) {
  return emulator::over_lanes("reduce_or", mask, value, std::bit_or<>{});
}
template <class T>
T __reduce_max_sync(unsigned mask, T value) {
  return emulator::over_lanes("reduce_max", mask, value, max<T, T>);
}
template <class T>
T __reduce_min_sync(unsigned mask, T value) {
  return emulator::over_lanes("reduce_min", mask, value, min<T, T>);
}

template <class T, class Amount>
T atomicAdd(T* address, Amount amount) {
  emulator::yield();
  return std::exchange(*address, *address + amount);
}
inline unsigned atomicInc(unsigned* address, unsigned most) {
  emulator::yield();
  return std::exchange(*address, *address >= most ? 0 : *address + 1);
}
