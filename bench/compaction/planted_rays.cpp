#include <stratbench/bench/compaction/planted_rays.hpp>
#include <stratbench/bench/harness/parallel.hpp>
#include <stratbench/bench/harness/split_mix.hpp>

#include <algorithm>
#include <cmath>
#include <optional>

namespace stratbench::torus {
namespace {

using bench::SplitMix;
using Exact = long double;
using Vector = std::array<Exact, 3>;

constexpr Exact kPi = 3.141592653589793238462643383279502884L;
constexpr size_t kPoolSize = 2039;

Vector along(const Vector& from, Exact distance, const Vector& direction) {
  return {from[0] + distance * direction[0], from[1] + distance * direction[1],
          from[2] + distance * direction[2]};
}

Exact dot(const Vector& a, const Vector& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

std::array<double, 3> rounded(const Vector& exact) {
  return {static_cast<double>(exact[0]), static_cast<double>(exact[1]),
          static_cast<double>(exact[2])};
}

/// The ray lies in a plane that clears the torus.
PlantedRay plant_miss(SplitMix& random) {
  const Exact gap = random.between(0.01, 0.5);
  const Exact round = 2 * kPi * random.uniform();
  const Exact tilt = kPi * (random.uniform() - 0.5);
  const Exact heading = 2 * kPi * random.uniform();
  const Vector outward = {std::cos(round), std::sin(round), 0};
  const Vector sideways = {-std::sin(round), std::cos(round), 0};
  const Vector normal = along({0, 0, std::sin(tilt)}, std::cos(tilt), outward);
  const Vector upward = along({0, 0, std::cos(tilt)}, -std::sin(tilt), outward);
  const Vector direction = along(along({}, std::cos(heading), sideways), std::sin(heading), upward);
  return {
      rounded(along(along(outward, 0.5L + gap, normal), -3, direction)), rounded(direction), {}};
}

Vector surface_point(SplitMix& random) {
  const Exact round = 2 * kPi * random.uniform();
  const Exact tube = 2 * kPi * random.uniform();
  const Exact radius = 1 + std::cos(tube) / 2;
  return {radius * std::cos(round), radius * std::sin(round), std::sin(tube) / 2};
}

/// A line through two points of the surface has those two roots, which leaves a quadratic.
std::optional<PlantedRay> try_to_plant(SplitMix& random, size_t hits) {
  constexpr Exact kMargin = 0.05L;
  const Vector start = surface_point(random);
  const Vector chord = along(surface_point(random), -1, start);
  const Exact length = std::sqrt(dot(chord, chord));
  if (length < kMargin) return std::nullopt;
  const Vector direction = along({}, 1 / length, chord);

  const Exact lead = dot(start, direction);
  const Exact linear = 4 * lead + length;
  const Exact constant = 4 * lead * lead + 2 * (dot(start, start) + 0.75L) -
                         4 * (1 - direction[2] * direction[2]) + length * linear;
  const Exact discriminant = linear * linear - 4 * constant;
  if (std::abs(discriminant) < kMargin * kMargin) return std::nullopt;
  std::vector<Exact> roots = {0, length};
  if (discriminant > 0) {
    roots.push_back((-linear - std::sqrt(discriminant)) / 2);
    roots.push_back((-linear + std::sqrt(discriminant)) / 2);
  }
  std::sort(roots.begin(), roots.end());
  const auto close = [&](Exact low, Exact high) { return high - low < kMargin; };
  if (roots.size() < hits || std::adjacent_find(roots.begin(), roots.end(), close) != roots.end()) {
    return std::nullopt;
  }

  const size_t first = roots.size() - hits;
  const Exact origin = first == 0 ? roots[0] - 1 : (roots[first - 1] + roots[first]) / 2;
  PlantedRay ray{rounded(along(start, origin, direction)), rounded(direction), {}};
  for (size_t hit = 0; hit < hits; ++hit) {
    ray.distances.at(hit) = static_cast<double>(roots[first + hit] - origin);
  }
  return ray;
}

std::vector<PlantedRay> plant_pool() {
  SplitMix random(1);
  std::vector<PlantedRay> pool;
  while (pool.size() < kPoolSize) pool.push_back(plant_miss(random));
  while (pool.size() < (kMostHits + 1) * kPoolSize) {
    if (const auto ray = try_to_plant(random, pool.size() / kPoolSize)) pool.push_back(*ray);
  }
  return pool;
}

}  // namespace

const PlantedRay& planted_ray(size_t item, int hits) {
  static const std::vector<PlantedRay> pool = plant_pool();
  return pool[hits * kPoolSize + item % kPoolSize];
}

std::vector<uint8_t> planted_counts(const bench::Point& point) {
  const double density = point.number("density");
  const bool sorted = point.is("order", "sorted");
  const bool always_four = point.is("hits", "four");
  const uint64_t seed = point.seed(2);
  std::vector<uint8_t> counts(point.count("items"));
  bench::parallel_for(counts.size(), 1U << 18U, [&](size_t item) {
    const double rank = sorted ? static_cast<double>(item) / static_cast<double>(counts.size())
                               : SplitMix::for_item(seed, item).uniform();
    if (rank >= density) return;
    counts[item] = always_four ? kMostHits : 1 + static_cast<uint8_t>(rank / density * kMostHits);
  });
  return counts;
}

}  // namespace stratbench::torus
