// The record of one reaction, the random numbers behind it, and the reference simulator.
#pragma once

#include <stratbench/bench/event_loop/network.hpp>
#include <stratbench/bench/harness/split_mix.hpp>

#include <cstdint>
#include <functional>

namespace stratbench::gillespie {

struct alignas(16) Event {
  double wait;
  int reaction;
};

/// In the open interval (0, 1), and a pure function of its arguments.
__host__ __device__ inline double uniform_at(uint64_t run, uint64_t step, size_t reaction) {
  const uint64_t seed = bench::SplitMix::at(2024, run);
  const uint64_t bits = bench::SplitMix::at(seed, step * kMostReactions + reaction);
  return static_cast<double>(bits >> 11U | 1U) * 0x1p-53;
}

/// The First Reaction Method as the textbook has it, sharing only the random numbers with the
/// strategies. Returns the number of events.
uint64_t simulate(const Network& network, uint64_t most_events,
                  const std::function<void(const Event&)>& emit);

}  // namespace stratbench::gillespie
