// Makes and checks large arrays on all cores. Those parts are untimed, but the user waits for them.
#pragma once

#include <cstddef>
#include <cstring>
#include <functional>
#include <vector>

namespace stratbench::bench {

/// Divides `count` items into a range for each core, and calls `body(begin, end)` on each. A thread
/// is worth waking for `grain` items.
void for_ranges(size_t count, size_t grain, const std::function<void(size_t, size_t)>& body);

/// Calls `body(i)` for each i below `count`.
template <class Body>
void parallel_for(size_t count, size_t grain, Body body) {
  for_ranges(count, grain, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) body(i);
  });
}

/// A byte that makes floating-point values NaN and counts absurd.
inline constexpr int kPoison = 0xFF;

inline void poison_host(void* data, size_t bytes) {
  for_ranges(bytes, size_t{4} << 20U, [&](size_t begin, size_t end) {
    if (end > begin) std::memset(static_cast<char*>(data) + begin, kPoison, end - begin);
  });
}

/// Most of a large vector's cost is in its page faults, so all cores take those first.
template <class T>
std::vector<T> zeroed_vector(size_t size) {
  std::vector<T> values;
  values.reserve(size);
  poison_host(values.data(), size * sizeof(T));
  values.resize(size);
  return values;
}

}  // namespace stratbench::bench
