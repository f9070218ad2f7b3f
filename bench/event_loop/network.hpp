// A network of reactions, read from the JSON model format or made from a seed.
#pragma once

#include <stratbench/bench/harness/axis.hpp>

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace stratbench::gillespie {

inline constexpr size_t kMostSpecies = 4096;
inline constexpr size_t kMostReactions = 16384;
inline constexpr int kMostOrder = 6;
inline constexpr int kMostChanges = 12;

struct Reaction {
  double rate = 0;
  std::map<int, int> reactants;  ///< From species to molecules.
  std::map<int, int> changes;    ///< Products minus reactants, without zeros.

  [[nodiscard]] int order() const;
};

struct Network {
  std::vector<std::string> species;
  std::vector<double> initial;
  std::vector<Reaction> reactions;
  double final_time = 0;
  int intervals = 1;
  uint64_t first_run = 0;  ///< Added to each run's number, which gives other random numbers.

  [[nodiscard]] double sample_time(int sample) const {
    return sample == intervals ? final_time : sample * final_time / intervals;
  }
};

/// Throws BadInput, with the place and the cause.
Network parse_network(const bench::Input& input);

/// Pairs A + B <-> C that are in balance at 100 molecules of each, so it never dies out or
/// explodes.
Network seeded_network(size_t reactions, uint64_t seed = 1);

}  // namespace stratbench::gillespie
