#include "shared_memory.hpp"

#include <cuda_runtime.h>
#include <link.h>

#include <cstring>

// Every `extern __shared__` array of the strategies is defined here, and named in `dynamic_arrays`.
namespace stratbench::compaction {
thread_local uint64_t tile_words[emulator::kSharedBytes / sizeof(uint64_t)];
}
namespace stratbench::event_loop {
thread_local uint4 dynamic_shared[emulator::kSharedBytes / sizeof(uint4)];
}
namespace stratbench::reduce_loop {
thread_local uint4 bin_copies[emulator::kSharedBytes / sizeof(uint4)];
}
namespace stratbench::solver_loop {
thread_local uint4 held_vectors[emulator::kSharedBytes / sizeof(uint4)];
}

namespace emulator {
namespace {

std::array<const void*, 4> dynamic_arrays() {
  return {stratbench::compaction::tile_words, stratbench::event_loop::dynamic_shared,
          stratbench::reduce_loop::bin_copies, stratbench::solver_loop::held_vectors};
}

struct Storage {
  unsigned char* bytes;
  size_t size;
};

/// The first object that the loader lists is the program itself.
int read_storage(dl_phdr_info* program, size_t /*size*/, void* found) {
  for (int i = 0; i < program->dlpi_phnum; ++i) {
    if (program->dlpi_phdr[i].p_type != PT_TLS) continue;
    *static_cast<Storage*>(found) = {static_cast<unsigned char*>(program->dlpi_tls_data),
                                     program->dlpi_phdr[i].p_memsz};
  }
  return 1;
}

const Storage& live() {
  static Storage storage{};
  if (storage.bytes == nullptr) dl_iterate_phdr(read_storage, &storage);
  return storage;
}

}  // namespace

SharedMemory::SharedMemory() : bytes_(live().size, kUnwritten) {}

void SharedMemory::swap_in() const { std::memcpy(live().bytes, bytes_.data(), bytes_.size()); }

void SharedMemory::swap_out() { std::memcpy(bytes_.data(), live().bytes, bytes_.size()); }

void* SharedMemory::copy_of(void* variable) {
  return bytes_.data() + (static_cast<unsigned char*>(variable) - live().bytes);
}

void SharedMemory::check_bounds(size_t dynamic_bytes) {
  static const std::vector<unsigned char> unwritten(kSharedBytes, kUnwritten);
  for (const void* array : dynamic_arrays()) {
    const char* const beyond = static_cast<const char*>(array) + dynamic_bytes;
    if (std::memcmp(beyond, unwritten.data(), kSharedBytes - dynamic_bytes) != 0) {
      fault("a block wrote beyond its dynamic shared memory");
    }
  }
}

}  // namespace emulator
