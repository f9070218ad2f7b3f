// What the studies of the F84 distance share: the model's axes, and the sites as a search reads
// them.
#pragma once

#include <stratbench/bench/harness/mirrored.hpp>
#include <stratbench/bench/harness/race.cuh>
#include <stratbench/bench/reduce_loop/f84_model.hpp>
#include <stratbench/bench/reduce_loop/f84_problem.cuh>

namespace stratbench::f84 {

inline constexpr std::array kFrequencyAxes = {"freq_a", "freq_c", "freq_g", "freq_t"};

inline void add_model_axes(bench::Study& study) {
  using bench::Axis;
  study.axes.push_back(
      Axis::real("ratio", "Transitions to transversions", 2, 0.001, 1000).optional());
  for (const char* name : kFrequencyAxes) {
    study.axes.push_back(
        Axis::real(name, "Base frequency; 0 counts the input", 0, 0, 1).optional());
  }
  study.axes.push_back(Axis::seed());
}

/// All zero if none are given.
inline Frequencies given_frequencies(const bench::Point& point) {
  Frequencies given{};
  for (size_t base = 0; base < 4; ++base) given[base] = point.number(kFrequencyAxes[base]);
  if (given == Frequencies{}) return given;
  const double sum = given[0] + given[1] + given[2] + given[3];
  if (std::abs(sum - 1) > 1e-3 || *std::min_element(given.begin(), given.end()) == 0) {
    throw bench::BadInput("freq_a, freq_c, freq_g and freq_t must all be set, and add up to 1");
  }
  return given;
}

inline Frequencies frequencies_at(const bench::Point& point, const Alignment& alignment) {
  if (const Frequencies given = given_frequencies(point); given != Frequencies{}) return given;
  if (!point.input) return {0.3, 0.25, 0.15, 0.3};
  return empirical_frequencies(alignment);
}

/// The model's chances for every pair of symbols.
class ChanceTable {
 public:
  explicit ChanceTable(const Model& model) {
    for (BaseSet a = 1; a < kBaseSets; ++a) {
      for (BaseSet b = 1; b < kBaseSets; ++b) chances_[a][b] = model.chances(a, b);
    }
  }

  /// Writes a site to its place in the four columns of a Search.
  template <class Real>
  void write_site(BaseSet first, BaseSet second, Real* place, size_t pitch) const {
    const SiteChances& chances = chances_[first][second];
    place[0] = static_cast<Real>(chances.no_event);
    place[pitch] = static_cast<Real>(chances.within_class);
    place[2 * pitch] = static_cast<Real>(chances.general);
    place[3 * pitch] = 1;
  }

 private:
  SiteChances chances_[kBaseSets][kBaseSets] = {};
};

/// How far a right search's time may be from the reference's. Only the slope's sign is used, so in
/// double only a slope within rounding of zero can move the end, and then by the last two steps. In
/// float the allowance is 5e-6 of the distance.
template <class Real>
double time_tolerance(const Model& model) {
  return sizeof(Real) == 8 ? 4e-7 : 5e-6 / model.changes_per_event();
}

}  // namespace stratbench::f84
