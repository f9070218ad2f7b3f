// Rays whose hits on the torus of radii 1 and 1/2 are known by construction, not by solving.
//
// Each keeps a margin from tangency and from its origin, so that the number of hits does not depend
// on rounding: with fused multiply-adds on or off, a quarter of tangent rays change their count.
#pragma once

#include <stratbench/bench/harness/axis.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace stratbench::torus {

inline constexpr int kMostHits = 4;

struct PlantedRay {
  std::array<double, 3> origin;
  std::array<double, 3> direction;
  std::array<double, kMostHits> distances;  ///< Ascending.
};

/// The ray that `item` gets if it is to have this many hits. Items share a pool of a few thousand.
const PlantedRay& planted_ray(size_t item, int hits);

/// How many hits each item has at this point.
std::vector<uint8_t> planted_counts(const bench::Point& point);

}  // namespace stratbench::torus
