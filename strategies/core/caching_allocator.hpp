// Scratch memory for Thrust that is kept between calls: pass it to `thrust::cuda::par(allocator)`.
#pragma once

#include <stratbench/core/buffer.hpp>

#include <cstddef>
#include <vector>

namespace stratbench {

class CachingAllocator {
 public:
  using value_type = char;

  char* allocate(std::ptrdiff_t bytes) {
    for (Block& block : blocks_) {
      if (block.in_use || block.memory.size() < static_cast<size_t>(bytes)) continue;
      block.in_use = true;
      return block.memory.data();
    }
    blocks_.push_back({DeviceBuffer<char>(bytes), true});
    return blocks_.back().memory.data();
  }

  void deallocate(const char* data, size_t /*bytes*/) {
    for (Block& block : blocks_) block.in_use &= block.memory.data() != data;
  }

 private:
  struct Block {
    DeviceBuffer<char> memory;
    bool in_use;
  };

  std::vector<Block> blocks_;
};

}  // namespace stratbench
