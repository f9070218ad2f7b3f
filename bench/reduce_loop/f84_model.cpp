#include <stratbench/bench/harness/split_mix.hpp>
#include <stratbench/bench/reduce_loop/f84_model.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace stratbench::f84 {
namespace {

constexpr double kLeastStep = 2e-7;

bool holds(unsigned bases, unsigned base) { return (bases >> base & 1U) != 0; }

double summed(const Frequencies& frequencies, unsigned bases) {
  double sum = 0;
  for (unsigned base = 0; base < 4; ++base) sum += holds(bases, base) ? frequencies.at(base) : 0;
  return sum;
}

double likelihood(const SiteChances& site, double no_event, double no_general_event) {
  return site.no_event * no_event + site.within_class * (no_general_event - no_event) +
         site.general * (1 - no_general_event);
}

/// Draws the two bases of a site, for sequences that are `time` apart.
class SiteDrawer {
 public:
  SiteDrawer(const Model& model, double time, uint64_t seed) : random(seed) {
    for (size_t pair = 0; pair < cumulative_.size(); ++pair) {
      cumulative_.at(pair) = likelihood(model.chances(first_of(pair), second_of(pair)),
                                        std::exp(-time), std::exp(-model.general_share() * time));
    }
    std::partial_sum(cumulative_.begin(), cumulative_.end(), cumulative_.begin());
  }

  void draw(Alignment& alignment, size_t site) {
    const double drawn = random.uniform();
    const auto pair = static_cast<size_t>(std::count_if(
        cumulative_.begin(), cumulative_.end() - 1, [&](double edge) { return edge <= drawn; }));
    alignment[0][site] = first_of(pair);
    alignment[1][site] = second_of(pair);
  }

  Alignment draw_all(size_t sites) {
    Alignment alignment(2, Sequence(sites));
    for (size_t site = 0; site < sites; ++site) draw(alignment, site);
    return alignment;
  }

  bench::SplitMix random;

 private:
  static BaseSet first_of(size_t pair) { return static_cast<BaseSet>(1U << pair / 4); }
  static BaseSet second_of(size_t pair) { return static_cast<BaseSet>(1U << pair % 4); }

  std::array<double, 16> cumulative_{};
};

}  // namespace

Frequencies empirical_frequencies(const Alignment& alignment) {
  std::array<double, kBaseSets> cells{};
  for (const Sequence& sequence : alignment) {
    for (const BaseSet bases : sequence) ++cells.at(bases);
  }
  const double total = std::accumulate(cells.begin(), cells.end(), 0.0);
  Frequencies frequencies = {0.25, 0.25, 0.25, 0.25};
  for (int round = 0; round < 8; ++round) {
    Frequencies shares{};
    for (unsigned bases = 1; bases < kBaseSets; ++bases) {
      for (unsigned base = 0; base < 4; ++base) {
        if (cells.at(bases) == 0 || !holds(bases, base)) continue;
        shares.at(base) +=
            cells.at(bases) * frequencies.at(base) / summed(frequencies, bases) / total;
      }
    }
    frequencies = shares;
  }
  return frequencies;
}

PairCounts count_pairs(const Sequence& first, const Sequence& second) {
  PairCounts counts{};
  for (size_t site = 0; site < first.size(); ++site) ++counts.at(first[site]).at(second[site]);
  return counts;
}

Model::Model(const Frequencies& frequencies, double ratio)
    : frequencies_(frequencies),
      has_too_few_bases_(std::count(frequencies.begin(), frequencies.end(), 0.0) > 1) {
  // The model divides by frequencies, so a base that never occurs gets one that is merely tiny.
  std::replace(frequencies_.begin(), frequencies_.end(), 0.0, 1e-12);
  const auto [a, c, g, t] = frequencies_;
  // A ratio too low for these frequencies is raised to the lowest possible, as in dnadist.
  const double extra_transitions = std::max(ratio * (a + g) * (c + t) - a * g - c * t, 0.0);
  const double within_class = a * g / (a + g) + c * t / (c + t);
  general_share_ = within_class / (extra_transitions + within_class);
  // In this one term, dnadist gives an absent A or C a frequency of 1e-6, and the sixth decimal
  // of a distance shows it.
  const double absent = 1e-6 * static_cast<double>(frequencies[0] == 0 || frequencies[1] == 0);
  changes_per_event_ = 2 * (1 - general_share_) * (within_class + absent) +
                       general_share_ * (1 - a * a - c * c - g * g - t * t);
}

double Model::frequency(unsigned bases) const { return summed(frequencies_, bases); }

SiteChances Model::chances(BaseSet first, BaseSet second) const {
  const auto within = [&](unsigned family) {
    return frequency(first & family) * frequency(second & family) / frequency(family);
  };
  // It is set apart so that an unknown symbol adds exactly zero to the slope, whatever the
  // rounding.
  if (first == kAnyBase || second == kAnyBase) return {1, 1, 1};
  return {frequency(first & second), within(kPurines) + within(kPyrimidines),
          frequency(first) * frequency(second)};
}

double Model::slope(const PairCounts& counts, double time) const {
  const double no_event = std::exp(-time);
  const double no_general_event = std::exp(-general_share_ * time);
  double sum = 0;
  for (BaseSet first = 1; first < kBaseSets; ++first) {
    for (BaseSet second = 1; second < kBaseSets; ++second) {
      if (counts.at(first).at(second) == 0) continue;
      const SiteChances site = chances(first, second);
      const double change = no_event * (site.within_class - site.no_event) +
                            no_general_event * general_share_ * (site.general - site.within_class);
      sum += counts.at(first).at(second) * change / likelihood(site, no_event, no_general_event);
    }
  }
  return sum;
}

SearchEnd Model::search(const PairCounts& counts, int fixed_passes) const {
  SearchEnd at{0.1, 0.1, 0};
  while (fixed_passes != 0 ? at.passes < fixed_passes
                           : at.passes < 99 && std::abs(at.step) > kLeastStep) {
    const bool too_far = at.time > 0 && slope(counts, at.time) < 0;
    at.step = too_far ? -std::abs(at.step) / 2 : std::abs(at.step);
    at.time += at.step;
    ++at.passes;
  }
  return at;
}

double Model::distance(const SearchEnd& end, const PairCounts& counts) const {
  double known_in_both = 0;
  for (BaseSet first = 1; first < kAnyBase; ++first) {
    known_in_both += std::accumulate(counts.at(first).begin(), counts.at(first).end() - 1, 0.0);
  }
  if (end.step >= 0.1 || known_in_both == 0) return -1;
  // The search stops one step short of zero. A single change makes the slope there infinite.
  if (end.time <= 2 * kLeastStep && slope(counts, 0) <= 0) return 0;
  return has_too_few_bases_ ? -1 : std::abs(end.time * changes_per_event_);
}

Alignment Model::simulate_pair(size_t sites, uint64_t seed) const {
  constexpr int kTypicalPasses = 33;
  SiteDrawer drawer(*this, 0.6, seed);
  Alignment alignment = drawer.draw_all(sites);
  PairCounts counts = count_pairs(alignment[0], alignment[1]);
  // With the same number of passes at every size, times can be compared along the axis. A handful
  // of sites cannot give that number, so the tries are bounded.
  for (int tries = 0; tries < 1000 && search(counts, 0).passes != kTypicalPasses; ++tries) {
    for (size_t redrawn = 0; redrawn <= sites / 1000; ++redrawn) {
      const size_t site = drawer.random.below(sites);
      --counts.at(alignment[0][site]).at(alignment[1][site]);
      drawer.draw(alignment, site);
      ++counts.at(alignment[0][site]).at(alignment[1][site]);
    }
  }
  return alignment;
}

Alignment Model::simulate_pair(size_t sites, double time, uint64_t seed) const {
  return SiteDrawer(*this, time, seed).draw_all(sites);
}

}  // namespace stratbench::f84
