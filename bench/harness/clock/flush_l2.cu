#include <stratbench/bench/harness/clock/flush_l2.hpp>
#include <stratbench/core/buffer.hpp>
#include <stratbench/core/device.cuh>
#include <stratbench/core/launch.cuh>
#include <stratbench/core/stream.hpp>

namespace stratbench::bench {
namespace {

/// It reads, since the dirty lines of a memset would be written back during the timed run.
__global__ void read_all(uint4* zeros, size_t count) {
  unsigned any = 0;
  for (size_t i = grid_thread(); i < count; i += grid_threads()) {
    const uint4 four = zeros[i];
    any |= four.x | four.y | four.z | four.w;
  }
  if (any != 0) zeros->x = 0;
}

}  // namespace

void enqueue_flush_of_l2(cudaStream_t stream) {
  // The cache does not always evict its oldest line, so its own size would not be enough.
  static const auto filler = DeviceBuffer<uint4>::zeroed(
      3 * static_cast<size_t>(device_attribute(cudaDevAttrL2CacheSize)) / sizeof(uint4));
  static const Shape shape{grid_for(read_all, filler.size(), 256), 256};
  launch(read_all, shape, stream, filler.data(), filler.size());
}

void flush_l2(cudaStream_t stream) {
  enqueue_flush_of_l2(stream);
  wait(stream);
}

}  // namespace stratbench::bench
