// Owners of device, pinned and managed memory, and the copies between them.
#pragma once

#include <stratbench/core/error.hpp>

#include <cuda_runtime_api.h>

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <memory>
#include <vector>

namespace stratbench {

enum class Memory { device, pinned, write_combined, managed };

/// An uninitialised array. Pinned memory is mapped: kernels use the same pointer as the host.
template <class T, Memory Kind>
class Buffer {
 public:
  Buffer() = default;
  explicit Buffer(size_t size) : size_(size), data_(allocate(std::max<size_t>(bytes(), 1))) {}

  [[nodiscard]] T* data() const { return data_.get(); }
  [[nodiscard]] size_t size() const { return size_; }
  [[nodiscard]] size_t bytes() const { return size_ * sizeof(T); }
  T& operator[](size_t index) const { return data()[index]; }

  /// Sets every byte, and returns when any stream would see it.
  void fill_bytes(int byte) const {
    if constexpr (kOnHost) {
      std::memset(static_cast<void*>(data()), byte, bytes());
    } else {
      STRATBENCH_CHECK(cudaMemset(data(), byte, bytes()));
      STRATBENCH_CHECK(cudaStreamSynchronize(nullptr));
    }
  }

  /// Copies `size()` elements in, and returns when any stream would see them.
  void assign(const T* values) const {
    STRATBENCH_CHECK(cudaMemcpy(data(), values, bytes(), cudaMemcpyDefault));
    // A copy from pageable memory may return while its last piece is still on the link.
    STRATBENCH_CHECK(cudaStreamSynchronize(nullptr));
  }

  [[nodiscard]] std::vector<T> to_vector() const {
    std::vector<T> values(size_);
    STRATBENCH_CHECK(cudaMemcpy(values.data(), data(), bytes(), cudaMemcpyDefault));
    return values;
  }

  static Buffer zeroed(size_t size) {
    Buffer buffer(size);
    buffer.fill_bytes(0);
    return buffer;
  }

  static Buffer copy_of(const std::vector<T>& values) {
    Buffer buffer(values.size());
    buffer.assign(values.data());
    return buffer;
  }

 private:
  static constexpr bool kOnHost = Kind == Memory::pinned || Kind == Memory::write_combined;

  struct Free {
    void operator()(T* data) const { kOnHost ? cudaFreeHost(data) : cudaFree(data); }
  };

  static T* allocate(size_t bytes) {
    void* data = nullptr;
    if constexpr (Kind == Memory::device) {
      STRATBENCH_CHECK(cudaMalloc(&data, bytes));
    } else if constexpr (Kind == Memory::managed) {
      // Managed memory can be over-committed, which ends in thrashing rather than in an error.
      size_t free = 0;
      size_t total = 0;
      STRATBENCH_CHECK(cudaMemGetInfo(&free, &total));
      if (bytes > free) throw CudaError(cudaErrorMemoryAllocation, "cudaMallocManaged");
      STRATBENCH_CHECK(cudaMallocManaged(&data, bytes, cudaMemAttachGlobal));
    } else {
      const unsigned combine = Kind == Memory::write_combined ? cudaHostAllocWriteCombined : 0U;
      STRATBENCH_CHECK(cudaHostAlloc(&data, bytes, cudaHostAllocMapped | combine));
    }
    return static_cast<T*>(data);
  }

  size_t size_ = 0;
  std::unique_ptr<T, Free> data_;
};

template <class T>
using DeviceBuffer = Buffer<T, Memory::device>;
template <class T>
using PinnedBuffer = Buffer<T, Memory::pinned>;

/// Queues a copy of `count` elements in whichever direction the pointers imply.
template <class T>
void copy_async(T* to, const T* from, size_t count, cudaStream_t stream) {
  STRATBENCH_CHECK(cudaMemcpyAsync(to, from, count * sizeof(T), cudaMemcpyDefault, stream));
}

template <class T>
void zero_async(T* data, size_t count, cudaStream_t stream) {
  STRATBENCH_CHECK(cudaMemsetAsync(data, 0, count * sizeof(T), stream));
}

}  // namespace stratbench
