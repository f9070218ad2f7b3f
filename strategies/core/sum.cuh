// Sums over a warp, a block and a grid, for any trivially copyable type with a commutative +.
// The order of additions is fixed, so a result repeats bit for bit. T{} must be zero.
#pragma once

#include <stratbench/core/buffer.hpp>
#include <stratbench/core/device.cuh>

#include <cstring>

namespace stratbench {

__device__ inline int lane_id() { return static_cast<int>(threadIdx.x) % kWarp; }
__device__ inline int warp_id() { return static_cast<int>(threadIdx.x) / kWarp; }
__device__ inline int block_warps() { return static_cast<int>(blockDim.x) / kWarp; }

/// Room for `Size` values in shared memory, which refuses types with default member initialisers.
template <class T, int Size = 1>
struct alignas(T) SharedArray {
  static_assert(Size * sizeof(T) <= kMostStaticSharedBytes,
                "this strategy's shared memory cannot hold so wide a type");

  unsigned char bytes[Size * sizeof(T)];

  __device__ T* data() { return reinterpret_cast<T*>(bytes); }
  __device__ T& operator[](int index) { return data()[index]; }
};

/// The value held by the lane whose index differs from ours in the bits of `mask`.
template <class T>
__device__ T shuffle_xor(T value, int mask) {
  unsigned words[ceil_div(sizeof(T), sizeof(unsigned))] = {};
  memcpy(words, &value, sizeof(T));
  for (unsigned& word : words) word = __shfl_xor_sync(kAllLanes, word, mask);
  memcpy(&value, words, sizeof(T));
  return value;
}

/// Every lane gets the sum over the warp.
template <class T>
__device__ T warp_sum(T value) {
#pragma unroll
  for (int mask = kWarp / 2; mask > 0; mask /= 2) value = value + shuffle_xor(value, mask);
  return value;
}

/// Every lane gets the sum of an array that the whole warp can read.
template <class T>
__device__ T warp_sum_of(const T* values, int count) {
  T sum{};
  for (int i = lane_id(); i < count; i += kWarp) sum = sum + values[i];
  return warp_sum(sum);
}

/// The shared memory that one `block_sum` needs as its scratch.
template <class T>
inline constexpr size_t kBlockSumBytes = kWarp * sizeof(T);

/// Every thread gets the sum over the block. `scratch` holds a value for each warp, and must not
/// be written again before the next barrier.
template <class T>
__device__ T block_sum(T value, T* scratch) {
  value = warp_sum(value);
  if (lane_id() == 0) scratch[warp_id()] = value;
  __syncthreads();
  return warp_sum_of(scratch, block_warps());
}

/// Sums over a grid within one ordinary launch: the block that arrives last adds up for all.
template <class T>
struct GridSum {
  T* partials;
  unsigned* arrivals;

  /// All threads call this. It returns true in exactly one, whose `value` is then the total.
  __device__ bool finish(T& value) const {
    __shared__ SharedArray<T, kWarp> scratch;
    __syncthreads();  // An earlier call may still be reading the scratch.
    value = block_sum(value, scratch.data());
    if (gridDim.x == 1) return threadIdx.x == 0;

    bool last = false;
    if (threadIdx.x == 0) {
      partials[blockIdx.x] = value;
      __threadfence();
      // atomicInc wraps to zero at the last arrival, ready for the next launch.
      last = atomicInc(arrivals, gridDim.x - 1) == gridDim.x - 1;
      __threadfence();
    }
    if (!__syncthreads_or(last)) return false;

    T sum{};
    for (unsigned i = threadIdx.x; i < gridDim.x; i += blockDim.x) sum = sum + partials[i];
    value = block_sum(sum, scratch.data());
    return threadIdx.x == 0;
  }
};

template <class T>
class GridSumStorage {
 public:
  explicit GridSumStorage(int blocks) : partials_(blocks) {}

  [[nodiscard]] GridSum<T> view() const { return {partials_.data(), arrivals_.data()}; }

 private:
  DeviceBuffer<T> partials_;
  DeviceBuffer<unsigned> arrivals_ = DeviceBuffer<unsigned>::zeroed(1);
};

}  // namespace stratbench
