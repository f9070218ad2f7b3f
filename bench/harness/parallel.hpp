// Makes and checks large arrays on all cores. Those parts are untimed, but the user waits for them.
#pragma once

#include <stratbench/core/thread_team.hpp>

#include <cstddef>
#include <cstring>
#include <vector>

namespace stratbench::bench {

/// Calls `body(i)` for each i below `count`. A thread is worth starting for `grain` of them.
template <class Body>
void parallel_for(size_t count, size_t grain, Body body) {
  ThreadTeam team(threads_for(count, grain));
  team.run([&](int member) {
    const auto [begin, end] = team.share(count, member);
    for (size_t i = begin; i < end; ++i) body(i);
  });
}

/// A byte that makes floating-point values NaN and counts absurd.
inline constexpr int kPoison = 0xFF;

inline void poison_host(void* data, size_t bytes) {
  ThreadTeam team(threads_for(bytes, size_t{4} << 20U));
  team.run([&](int member) {
    const auto [begin, end] = team.share(bytes, member);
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
