// Bytes for the studies that only move data: no two places alike, and quick to make and check.
#pragma once

#include <stratbench/bench/harness/errors.hpp>
#include <stratbench/bench/harness/parallel.hpp>
#include <stratbench/bench/harness/split_mix.hpp>

#include <algorithm>
#include <cstring>

namespace stratbench::bench {

inline constexpr uint64_t kNoiseSeed = 3;

namespace detail {
/// Calls `visit(offset, word, bytes)` for each 8 bytes of the noise. None of them equals kPoison.
template <class Visit>
void for_noise(size_t bytes, uint64_t seed, Visit visit) {
  const auto word = [=](size_t index) { return SplitMix::at(seed, index) & 0x7F7F7F7F7F7F7F7FU; };
  parallel_for(bytes / 8, 1U << 18U, [&](size_t index) { visit(8 * index, word(index), 8); });
  visit(bytes / 8 * 8, word(bytes / 8), bytes % 8);
}
}  // namespace detail

inline void fill_with_noise(char* data, size_t bytes, uint64_t seed = kNoiseSeed) {
  detail::for_noise(bytes, seed, [=](size_t offset, uint64_t word, size_t size) {
    std::memcpy(data + offset, &word, size);
  });
}

inline void expect_noise(const char* data, size_t bytes, uint64_t seed = kNoiseSeed) {
  detail::for_noise(bytes, seed, [=](size_t offset, uint64_t word, size_t size) {
    if (std::memcmp(data + offset, &word, size) == 0) return;
    throw WrongAnswer(text("the bytes from ", offset, " on are not those that were sent"));
  });
}

}  // namespace stratbench::bench
