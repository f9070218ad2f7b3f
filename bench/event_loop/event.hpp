// The record of one reaction, the random numbers behind it, and the reference simulators.
#pragma once

#include <stratbench/bench/event_loop/network.hpp>
#include <stratbench/bench/harness/split_mix.hpp>

#include <cstdint>
#include <cstring>
#include <functional>
#include <optional>
#include <vector>

namespace stratbench::gillespie {

struct alignas(16) Event {
  double wait;
  int reaction;
};

template <class To, class From>
__host__ __device__ To with_same_bits(From from) {
  To to;
  memcpy(&to, &from, sizeof to);
  return to;
}

/// In the open interval (0, 1), and a pure function of its arguments.
__host__ __device__ inline double uniform_at(uint64_t run, uint64_t step, size_t reaction) {
  const uint64_t seed = bench::SplitMix::at(2024, run);
  const uint64_t bits = bench::SplitMix::at(seed, step * kMostReactions + reaction);
  // The bits become a mantissa, from 1 to 2, because converting an integer does not vectorise.
  return with_same_bits<double>(0x3FF0000000000000U | bits >> 12U) - (1 - 0x1p-53);
}

enum class Method : std::uint8_t { first_reaction, direct };

/// Runs a method as the textbook has it, sharing only the random numbers with the strategies.
class Textbook {
 public:
  Textbook(const Network& network, Method method, uint64_t run = 0);

  /// Empty once the run has ended.
  std::optional<Event> next();

 private:
  /// A reaction's maps as lists, since a check may take 10^8 steps.
  struct Listed {
    std::vector<std::pair<int, int>> molecules;  ///< The species, and how many were taken before.
    std::vector<std::pair<int, int>> changes;
  };

  [[nodiscard]] double propensity(size_t reaction) const;

  const Network& network_;
  Method method_;
  uint64_t run_;
  std::vector<Listed> reactions_;
  std::vector<double> counts_;
  std::vector<double> propensities_;
  std::vector<double> most_speeds_;             ///< Scratch for one step.
  std::vector<std::vector<size_t>> consumers_;  ///< For each species, the reactions that take it.
  double time_ = 0;
  uint64_t step_ = 0;
};

/// A whole run of that. Returns the number of events.
uint64_t simulate(const Network& network, uint64_t most_events,
                  const std::function<void(const Event&)>& emit,
                  Method method = Method::first_reaction, uint64_t run = 0);

}  // namespace stratbench::gillespie
