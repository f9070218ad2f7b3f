// The F84 model of DNA substitution, and a reference search that shares no code with the
// strategies.
#pragma once

#include <stratbench/bench/reduce_loop/alignment.hpp>

#include <array>
#include <cstddef>
#include <cstdint>

namespace stratbench::f84 {

/// The shares of A, C, G and T.
using Frequencies = std::array<double, 4>;

/// Ambiguous symbols are shared out among their bases, as PHYLIP's dnadist does it.
Frequencies empirical_frequencies(const Alignment& alignment);

/// The chance of a site's two symbols, given what happened between the sequences.
struct SiteChances {
  double no_event;
  double within_class;  ///< Only events that keep a purine a purine and a pyrimidine a pyrimidine.
  double general;
};

/// How often each pair of symbols occurs. It is all that the distance depends on.
using PairCounts = std::array<std::array<double, kBaseSets>, kBaseSets>;

PairCounts count_pairs(const Sequence& first, const Sequence& second);

/// Where a search for the most likely time ended.
struct SearchEnd {
  double time;
  double step;
  int passes;
};

class Model {
 public:
  /// `ratio` is that of transitions to transversions.
  Model(const Frequencies& frequencies, double ratio);

  [[nodiscard]] SiteChances chances(BaseSet first, BaseSet second) const;
  [[nodiscard]] double general_share() const { return general_share_; }

  /// With `fixed_passes` 0, until it converges.
  [[nodiscard]] SearchEnd search(const PairCounts& counts, int fixed_passes) const;

  /// Expected substitutions per site, or -1 where the data allow no estimate.
  [[nodiscard]] double distance(const SearchEnd& end, const PairCounts& counts) const;
  [[nodiscard]] double changes_per_event() const { return changes_per_event_; }

  /// A pair of sequences whose search takes 33 passes, as a typical real pair's does.
  [[nodiscard]] Alignment simulate_pair(size_t sites, uint64_t seed = 1) const;
  /// A pair of sequences that are `time` apart.
  [[nodiscard]] Alignment simulate_pair(size_t sites, double time, uint64_t seed) const;

 private:
  [[nodiscard]] double frequency(unsigned bases) const;
  [[nodiscard]] double slope(const PairCounts& counts, double time) const;

  Frequencies frequencies_;
  /// Two bases cannot show both transitions and transversions, and dnadist then gives no estimate.
  bool has_too_few_bases_;
  double general_share_;
  double changes_per_event_;
};

}  // namespace stratbench::f84
