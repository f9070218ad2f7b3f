// Owns the sites of one pair of sequences, and knows where their search must end.
#pragma once

#include <stratbench/bench/harness/mirrored.hpp>
#include <stratbench/bench/harness/race.cuh>
#include <stratbench/bench/reduce_loop/f84_model.hpp>
#include <stratbench/bench/reduce_loop/f84_problem.cuh>
#include <stratbench/core/device.cuh>

#include <cstdio>

namespace stratbench::f84 {

inline constexpr std::array kFrequencyAxes = {"freq_a", "freq_c", "freq_g", "freq_t"};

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
  const Frequencies empirical = empirical_frequencies(alignment);
  for (size_t base = 0; base < 4; ++base) {
    if (empirical[base] > 0) continue;
    throw bench::BadInput(bench::text(point.input->path, ": the frequency of ", "ACGT"[base],
                                      " is zero; set freq_a, freq_c, freq_g and freq_t"));
  }
  return empirical;
}

template <class Real>
class Workload : public bench::WorkloadDefaults {
 public:
  explicit Workload(const bench::Point& point)
      : sites_(point.count("sites")),
        pitch_(ceil_div(sites_, 64) * 64),
        fixed_passes_(static_cast<int>(point.count("passes"))),
        alignment_(point.input ? parse_fasta(*point.input) : Alignment{}),
        model_(frequencies_at(point, alignment_), point.number("ratio")),
        columns_(4 * pitch_) {
    for (BaseSet a = 1; a < kBaseSets; ++a) {
      for (BaseSet b = 1; b < kBaseSets; ++b) chances_[a][b] = model_.chances(a, b);
    }
    if (!point.input) alignment_ = model_.simulate_pair(sites_);
    expected_ = model_.search(load_pair(0, 1), fixed_passes_);
  }

  Search<Real> job(const Info& strategy) {
    return {columns_.on(bench::side_of(strategy)),
            sites_,
            pitch_,
            static_cast<Real>(model_.general_share()),
            fixed_passes_ != 0 ? fixed_passes_ : 99,
            fixed_passes_ != 0 ? -1 : 2e-7};
  }

  bench::Work least_work() const {
    bench::Work work;
    work.units = static_cast<double>(sites_) * expected_.passes;
    work.resident_bytes = static_cast<double>(columns_.bytes());
    // One reading can serve many passes, as in lookahead_shared. Only the arithmetic must repeat.
    work.device_bytes = static_cast<double>(sites_) * 4 * sizeof(Real);
    (sizeof(Real) == sizeof(double) ? work.double_flops : work.float_flops) = 13 * work.units;
    return work;
  }

  bool checks_every_run() const { return true; }
  bool run_returns_whole_answer() const { return true; }

  template <class Strategy>
  void poison(Strategy&) {
    found_ = {NAN, NAN, -1};
  }

  template <class Strategy>
  void run(Strategy& strategy, cudaStream_t stream) {
    const auto state = strategy.run(stream);
    found_ = {state.time, state.step, state.passes};
  }

  template <class Strategy>
  void check(Strategy&) {
    // Only the slope's sign is used, so in double only a slope within rounding of zero can move the
    // end, and then by the last two steps. In float the allowance is 5e-6 of the distance.
    const double tolerance = sizeof(Real) == 8 ? 4e-7 : 5e-6 / model_.changes_per_event();
    bench::expect_near(found_.time, expected_.time, tolerance, "the time at the end");
    if (fixed_passes_ != 0) bench::expect_equal(found_.passes, fixed_passes_, "the pass count");
  }

  template <class Strategy>
  bench::Counters counters(Strategy&) {
    return {{"passes", found_.passes}};
  }

  template <class Strategy>
  void solve(Strategy& strategy, cudaStream_t stream) {
    std::puts("i,j,distance");
    for (size_t i = 0; i < alignment_.size(); ++i) {
      for (size_t j = i + 1; j < alignment_.size(); ++j) {
        const PairCounts counts = load_pair(i, j);
        run(strategy, stream);
        std::printf("%zu,%zu,%.9f\n", i, j, model_.distance(found_, counts));
      }
    }
  }

 private:
  PairCounts load_pair(size_t first, size_t second) {
    bench::parallel_for(sites_, 1 << 18, [&](size_t site) {
      const SiteChances& chances = chances_[alignment_[first][site]][alignment_[second][site]];
      columns_[site] = static_cast<Real>(chances.no_event);
      columns_[pitch_ + site] = static_cast<Real>(chances.within_class);
      columns_[2 * pitch_ + site] = static_cast<Real>(chances.general);
      columns_[3 * pitch_ + site] = 1;
    });
    columns_.upload();
    return count_pairs(alignment_[first], alignment_[second]);
  }

  size_t sites_;
  size_t pitch_;
  int fixed_passes_;
  Alignment alignment_;
  Model model_;
  SiteChances chances_[kBaseSets][kBaseSets] = {};
  bench::Mirrored<Real> columns_;
  SearchEnd expected_{};
  SearchEnd found_{};
};

}  // namespace stratbench::f84
