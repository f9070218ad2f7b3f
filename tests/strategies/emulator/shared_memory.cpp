#include "shared_memory.hpp"

#include <cuda_runtime.h>
#include <link.h>

#include <cstring>

// This is the array that `dynamic_shared` declares.
namespace stratbench {
thread_local uint4 dynamic_shared_words[emulator::kSharedBytes / sizeof(uint4)];
}

namespace emulator {
namespace {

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
  const char* const beyond =
      reinterpret_cast<const char*>(stratbench::dynamic_shared_words) + dynamic_bytes;
  if (std::memcmp(beyond, unwritten.data(), kSharedBytes - dynamic_bytes) != 0) {
    fault("a block wrote beyond its dynamic shared memory");
  }
}

}  // namespace emulator
