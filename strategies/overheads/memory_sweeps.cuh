// A kernel that reads, writes or copies arrays of a given size over and over. Its bandwidth is
// that of L2 while they fit there, and that of device memory beyond.
//
// The loads and stores go past L1, which would otherwise hold a small array.
#pragma once

#include <stratbench/overheads/bandwidth.cuh>

namespace stratbench::overheads {

enum class Access { read, write, copy };

/// A write leaves the fill only in its last sweep.
template <Access Kind>
__global__ __launch_bounds__(512, 2) void sweep_memory(const uint4* from, uint4* to, size_t size,
                                                       int sweeps, Tally* tally) {
  constexpr int kInFlight = 4;
  Tally count = 0;
  for (int left = sweeps; left > 0; --left) {
#pragma unroll 1
    for (size_t first = grid_thread(); first < size; first += kInFlight * grid_threads()) {
      const unsigned word = kFill * left;
      uint4 values[kInFlight];
#pragma unroll
      for (int k = 0; k < kInFlight; ++k) {
        const size_t i = first + k * grid_threads();
        if (Kind == Access::write) values[k] = {word, word, word, word};
        if (Kind != Access::write) values[k] = i < size ? __ldcg(from + i) : uint4{};
      }
#pragma unroll
      for (int k = 0; k < kInFlight; ++k) {
        const size_t i = first + k * grid_threads();
        if (Kind != Access::read && i < size) __stcg(to + i, values[k]);
        if (Kind != Access::write) count += low_bytes(values[k]);
      }
    }
  }
  count = warp_sum(count);
  if (lane_id() == 0 && count > 0) atomicAdd(tally, count);
}

template <Access Kind>
class MemorySweeps : public Counted<1> {
  static constexpr int kReads = Kind != Access::write;
  static constexpr int kWrites = Kind != Access::read;

 public:
  static constexpr Info info =
      Kind == Access::read ? Info{"kernel_read", "Reading an array in a kernel"}
      : Kind == Access::write
          ? Info{"kernel_write", "Writing an array in a kernel"}
          : Info{"kernel_copy", "Copying an array in a kernel, reads plus writes"};
  static constexpr const char* kCounts = "bytes";

  /// There are enough sweeps to hide the launch, and few enough for a tiny array.
  explicit MemorySweeps(Job job)
      : size_(ceil_div(job.bytes == 0 ? bytes_beyond_l2() : job.bytes, sizeof(uint4))),
        sweeps_(static_cast<int>(std::min<size_t>(ceil_div(size_t{1} << 27U, size_), 2048))) {
    from_.fill_bytes(kFill);
  }

  void run(cudaStream_t stream) {
    launch(sweep_memory<Kind>, shape_, stream, from_.data(), to_.data(), size_, sweeps_, tally());
    wait(stream);
  }

  [[nodiscard]] double operations() const {
    return static_cast<double>(sweeps_ * (from_.bytes() + to_.bytes()));
  }

  void clear() const {
    Counted::clear();
    to_.fill_bytes(0);
  }

  /// The words that all sweeps read, and those that hold the fill in the end.
  [[nodiscard]] Tally due() const {
    return (sweeps_ * from_.bytes() + to_.bytes()) / sizeof(unsigned);
  }

  [[nodiscard]] Tally evidence() const {
    launch(count_words<uint4, 4>, {multiprocessors(), 512}, nullptr, to_.data(), to_.size(), 1,
           tally());
    return Counted::evidence();
  }

 private:
  size_t size_;
  int sweeps_;
  DeviceBuffer<uint4> from_{kReads * size_};
  DeviceBuffer<uint4> to_{kWrites * size_};
  Shape shape_{resident_blocks(sweep_memory<Kind>, 512), 512};
};

}  // namespace stratbench::overheads
