// A GPU on one CPU thread, for the tests. Each CUDA thread is a fibre that runs until it meets a
// barrier, a warp operation or an atomic. Which lane, warp, block and stream goes next is drawn
// from a seed, so code that needs an order but does not enforce it gives a wrong answer.
//
// The headers in include/ stand in for CUDA's, and lead here.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <random>
#include <string>

namespace emulator {

inline constexpr int kMultiprocessors = 16;
inline constexpr int kThreadsPerMultiprocessor = 1024;
inline constexpr int kBlocksPerMultiprocessor = 8;
inline constexpr int kLargestCluster = 8;
inline constexpr size_t kSharedBytes = size_t{96} << 10U;

/// What memory holds until it is written. It reads as NaN, or as an absurd count.
inline constexpr unsigned char kUnwritten = 0xFF;

/// The source of every order. A test seeds it.
std::mt19937& order();

/// Ends the process, since a kernel cannot throw.
[[noreturn]] void fault(const std::string& what);

struct Launch {
  unsigned blocks;
  unsigned threads;
  size_t shared_bytes;
  std::function<void()> kernel;
};

int resident_blocks_per_multiprocessor(unsigned threads, size_t shared_bytes);
void run_grid(const Launch& launch);

// The rest is for the thread that is running.

/// Lets others run. It does nothing on the host.
void yield();
uint64_t nanoseconds();

/// Returns whether `predicate` held in any thread of the block.
bool sync_block(bool predicate);
void sync_some_of_block(unsigned threads);
void sync_grid();

/// What the lanes brought to a warp operation.
struct WarpValues {
  unsigned lanes;
  std::array<uint64_t, 32> values;
};

/// Waits for the lanes of `mask`, which must all be at the same `operation`.
std::shared_ptr<const WarpValues> meet_warp(const char* operation, unsigned mask, uint64_t value);

/// Where another block keeps this shared variable, until the caller next yields.
void* in_shared_memory_of(unsigned block, void* variable);

}  // namespace emulator
