// cub_batched: `cub::DeviceMemcpy::Batched` copies the pieces, to or from mapped memory.
//
// It gives each piece to a thread, a warp or several blocks, according to its size. That takes
// three launches, but the sizes may all differ and may be decided on the device.
//
// It pays for many pieces of different sizes, when you want no kernel of your own.
#pragma once

#include <stratbench/batching/job.hpp>

#include <cub/device/device_memcpy.cuh>

namespace stratbench::batching {

class CubBatched {
 public:
  static constexpr Info info =
      as_rival({"cub_batched", "cub::DeviceMemcpy::Batched on mapped memory"});

  explicit CubBatched(const Job& job)
      : piece_bytes_(job.piece_bytes), from_(job.pieces.size()), to_(from_.size()) {
    if (job.piece_bytes > UINT32_MAX) throw Unsupported("a piece must be under 4 GiB");
    rebind(job);
    sizes_ = DeviceBuffer<uint32_t>::copy_of(std::vector<uint32_t>(from_.size(), job.piece_bytes));
    // Without scratch, CUB only reports how much it wants.
    scratch_ = DeviceBuffer<char>(copy(nullptr));
  }

  void run(cudaStream_t stream) {
    enqueue(stream);
    wait(stream);
  }

  void enqueue(cudaStream_t stream) { copy(stream); }

  void rebind(const Job& job) {
    require_same_sizes(job.pieces.size() == from_.size() && job.piece_bytes == piece_bytes_);
    std::vector<char*> places;
    for (size_t i = 0; i < from_.size(); ++i)
      places.push_back(job.destination() + i * job.piece_bytes);
    from_.assign(job.readable_by_kernels().pieces.data());
    to_.assign(places.data());
  }

 private:
  size_t copy(cudaStream_t stream) {
    size_t bytes = scratch_.size();
    // The CUB of CUDA 12.4 does not compile with constant sources, although it only reads them.
    auto** const from = const_cast<char**>(from_.data());
    STRATBENCH_CHECK(cub::DeviceMemcpy::Batched(scratch_.data(), bytes, from, to_.data(),
                                                sizes_.data(), from_.size(), stream));
    return bytes;
  }

  size_t piece_bytes_;
  DeviceBuffer<const char*> from_;
  DeviceBuffer<char*> to_;
  DeviceBuffer<uint32_t> sizes_;
  DeviceBuffer<char> scratch_;
};

}  // namespace stratbench::batching
