// The order that batch_async asks of CUDA. The linker sends its call here first.
#include <stratbench/batching/batch_async.cuh>

#include <gtest/gtest.h>

static cudaMemcpySrcAccessOrder order_asked_for;

extern "C" cudaError_t __real_cudaMemcpyBatchAsync(void* const*, const void* const*, const size_t*,
                                                   size_t, cudaMemcpyAttributes*, size_t*, size_t,
                                                   cudaStream_t);

extern "C" cudaError_t __wrap_cudaMemcpyBatchAsync(void* const* to, const void* const* from,
                                                   const size_t* sizes, size_t count,
                                                   cudaMemcpyAttributes* attributes, size_t* firsts,
                                                   size_t kinds, cudaStream_t stream) {
  order_asked_for = attributes->srcAccessOrder;
  return __real_cudaMemcpyBatchAsync(to, from, sizes, count, attributes, firsts, kinds, stream);
}

namespace stratbench::batching {
namespace {

TEST(BatchAsync, OnlyPageablePiecesMayBeReadInAnyOrder) {
  const std::vector<char> pageable = {1, 2};
  const auto pinned = PinnedBuffer<char>::copy_of(pageable);
  for (const bool is_pageable : {true, false}) {
    const char* const from = is_pageable ? pageable.data() : pinned.data();
    const auto to = DeviceBuffer<char>::zeroed(2);
    BatchAsync({{from + 1, from}, 1, nullptr, 0, to.data(), is_pageable}).run(Stream());
    EXPECT_EQ(to.to_vector(), (std::vector<char>{2, 1}));
    EXPECT_EQ(order_asked_for,
              is_pageable ? cudaMemcpySrcAccessOrderAny : cudaMemcpySrcAccessOrderStream);
  }
}

}  // namespace
}  // namespace stratbench::batching
