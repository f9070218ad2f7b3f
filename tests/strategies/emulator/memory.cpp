// Each allocation ends at a page that cannot be touched, so an index that is too far is a fault.
#include <cuda_runtime.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <map>

namespace {

struct Allocation {
  unsigned char* pages;
  size_t usable_bytes;  ///< Of the pages, up to the one that cannot be touched.
  size_t bytes;
};

std::map<const void*, Allocation>& allocations() {
  static std::map<const void*, Allocation> by_address;
  return by_address;
}

size_t page_bytes() { return static_cast<size_t>(sysconf(_SC_PAGESIZE)); }

size_t rounded_up(size_t bytes, size_t multiple) {
  return (bytes + multiple - 1) / multiple * multiple;
}

bool is_pageable(const void* pointer) {
  const auto after = allocations().upper_bound(pointer);
  if (after == allocations().begin()) return true;
  const Allocation& nearest = std::prev(after)->second;
  return pointer > nearest.pages + nearest.usable_bytes;
}

}  // namespace

cudaError_t cudaMalloc(void** pointer, size_t bytes) {
  // NOLINTNEXTLINE(bugprone-signal-handler): it only has to say why the process ends.
  std::signal(SIGSEGV, [](int) { emulator::fault("an access out of bounds"); });
  const size_t page = page_bytes();
  const size_t usable = rounded_up(bytes, page);
  auto* const mapped = static_cast<unsigned char*>(
      mmap(nullptr, usable + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  if (mapped == MAP_FAILED) return cudaErrorMemoryAllocation;
  unsigned char* const pages = mapped + page;
  mprotect(pages, usable, PROT_READ | PROT_WRITE);
  std::memset(pages, emulator::kUnwritten, usable);
  // Wide loads need this alignment. The few bytes that it leaves over are checked when freed.
  *pointer = pages + usable - rounded_up(bytes, 16);
  allocations()[*pointer] = {pages, usable, bytes};
  return cudaSuccess;
}

cudaError_t cudaFree(void* pointer) {
  cudaDeviceSynchronize();
  const auto [pages, usable, bytes] = allocations().at(pointer);
  const auto is_unwritten = [](unsigned char byte) { return byte == emulator::kUnwritten; };
  auto* const first = static_cast<unsigned char*>(pointer);
  if (!std::all_of(pages, first, is_unwritten) ||
      !std::all_of(first + bytes, pages + usable, is_unwritten)) {
    emulator::fault("a write out of bounds");
  }
  munmap(pages - page_bytes(), usable + 2 * page_bytes());
  allocations().erase(pointer);
  return cudaSuccess;
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind /*kind*/,
                            cudaStream_t stream) {
  emulator::enqueue(
      stream, [=] { std::copy_n(static_cast<const char*>(from), bytes, static_cast<char*>(to)); });
  return is_pageable(to) || is_pageable(from) ? cudaStreamSynchronize(stream) : cudaSuccess;
}

cudaError_t cudaMemsetAsync(void* data, int byte, size_t bytes, cudaStream_t stream) {
  emulator::enqueue(stream, [=] { std::memset(data, byte, bytes); });
  return cudaSuccess;
}
