// The ceilings of traffic: reading and copying device memory, and the link in each direction.
//
// Bandwidth is bytes in flight divided by latency. The two rows with 192 threads per multiprocessor
// show that few threads reach it only if each keeps many wide loads in flight.
#pragma once

#include <stratbench/core/sum.cuh>
#include <stratbench/overheads/probe.cuh>

#include <algorithm>

namespace stratbench::overheads {

/// Far beyond L2, within what a small or busy GPU has free, and a whole number of MiB.
inline size_t bytes_beyond_l2() {
  size_t free = 0;
  size_t total = 0;
  STRATBENCH_CHECK(cudaMemGetInfo(&free, &total));
  const size_t least = 4 * static_cast<size_t>(device_attribute(cudaDevAttrL2CacheSize));
  return std::max(least, std::min(size_t{1} << 30U, free / 8)) >> 20U << 20U;
}

/// Memory is filled with this byte, so each 32-bit word counts one in its low byte.
inline constexpr int kFill = 1;

__device__ inline unsigned low_bytes(unsigned word) { return word & 0xFFU; }
__device__ inline unsigned low_bytes(uint4 four) {
  return low_bytes(four.x + four.y + four.z + four.w);
}

/// The bounds leave a thread the registers for all its loads, which would otherwise take turns.
template <class Word, int InFlight>
__global__ __launch_bounds__(512,
                             InFlight > 4 ? 1 : 2) void count_words(const Word* __restrict__ words,
                                                                    size_t size, int sweeps,
                                                                    Tally* tally) {
  Tally count = 0;
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    const size_t first = size_t{blockIdx.x} * blockDim.x * InFlight + threadIdx.x;
#pragma unroll 1
    for (size_t i = first; i < size; i += grid_threads() * InFlight) {
      Word loaded[InFlight];
#pragma unroll
      for (int k = 0; k < InFlight; ++k) {
        loaded[k] = i + k * blockDim.x < size ? words[i + k * blockDim.x] : Word{};
      }
      for (const Word& word : loaded) count += low_bytes(word);
    }
  }
  count = warp_sum(count);
  if (lane_id() == 0) atomicAdd(tally, count);
}

template <class Word, int InFlight, int Sweeps>
class Read : public Counted<1> {
 public:
  static constexpr const char* kCounts = "bytes";

  explicit Read(Shape shape) : shape_(shape) { words_.fill_bytes(kFill); }

  void run(cudaStream_t stream) {
    launch(count_words<Word, InFlight>, shape_, stream, words_.data(), words_.size(), Sweeps,
           tally());
    wait(stream);
  }

  [[nodiscard]] double operations() const { return static_cast<double>(Sweeps * words_.bytes()); }
  [[nodiscard]] Tally due() const { return Sweeps * words_.bytes() / sizeof(unsigned); }

 private:
  Shape shape_;
  DeviceBuffer<Word> words_{bytes_beyond_l2() / sizeof(Word)};
};

struct DeviceRead : Read<uint4, 4, 3> {
  static constexpr Info info{"device_read", "Reading device memory with every thread that fits"};
  explicit DeviceRead(Job) : Read({resident_blocks(count_words<uint4, 4>, 512), 512}) {}
};

struct Read192Threads : Read<unsigned, 1, 1> {
  static constexpr Info info{"read_192_threads",
                             "Reading a word at a time, 192 threads per multiprocessor"};
  explicit Read192Threads(Job) : Read({multiprocessors(), 192}) {}
};

struct Read192ThreadsWide : Read<uint4, 16, 3> {
  static constexpr Info info{"read_192_threads_wide",
                             "Reading 256 bytes at a time, 192 threads per multiprocessor"};
  explicit Read192ThreadsWide(Job) : Read({multiprocessors(), 192}) {}
};

/// One cudaMemcpyAsync. The evidence is the number of words that arrived.
template <Memory From, Memory To>
class Copy {
 public:
  static constexpr const char* kCounts = "bytes";

  explicit Copy(size_t bytes) : from_(bytes / sizeof(uint4)), to_(from_.size()) {
    from_.fill_bytes(kFill);
  }

  void run(cudaStream_t stream) {
    copy_async(to_.data(), from_.data(), from_.size(), stream);
    wait(stream);
  }

  /// Within the device, each byte is both read and written.
  [[nodiscard]] double operations() const { return (From == To ? 2.0 : 1.0) * to_.bytes(); }
  [[nodiscard]] Tally due() const { return to_.bytes() / sizeof(unsigned); }
  void clear() const { to_.fill_bytes(0); }

  [[nodiscard]] Tally evidence() const {
    const auto tally = DeviceBuffer<Tally>::zeroed(1);
    launch(count_words<uint4, 4>, {multiprocessors(), 512}, nullptr, to_.data(), to_.size(), 1,
           tally.data());
    return tally.to_vector()[0];
  }

 private:
  Buffer<uint4, From> from_;
  Buffer<uint4, To> to_;
};

struct DeviceCopy : Copy<Memory::device, Memory::device> {
  static constexpr Info info{"device_copy", "Copying device memory, reads plus writes"};
  explicit DeviceCopy(Job) : Copy(bytes_beyond_l2()) {}
};

inline constexpr size_t kLinkProbeBytes = size_t{64} << 20U;

struct LinkToHost : Copy<Memory::device, Memory::pinned> {
  static constexpr Info info{"link_to_host", "Copying 64 MiB to pinned memory"};
  explicit LinkToHost(Job) : Copy(kLinkProbeBytes) {}
};

struct LinkToDevice : Copy<Memory::pinned, Memory::device> {
  static constexpr Info info{"link_to_device", "Copying 64 MiB from pinned memory"};
  explicit LinkToDevice(Job) : Copy(kLinkProbeBytes) {}
};

}  // namespace stratbench::overheads
