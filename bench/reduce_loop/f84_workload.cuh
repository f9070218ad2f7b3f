// Owns the sites of one pair of sequences, and knows where their search must end.
#pragma once

#include <stratbench/bench/reduce_loop/f84_sites.cuh>
#include <stratbench/core/device.cuh>

#include <cstdio>

namespace stratbench::f84 {

template <class Real>
class Workload : public bench::WorkloadDefaults {
 public:
  explicit Workload(const bench::Point& point)
      : sites_(point.count("sites")),
        pitch_(ceil_div(sites_, 64) * 64),
        fixed_passes_(static_cast<int>(point.count("passes"))),
        alignment_(point.input ? parse_fasta(*point.input) : Alignment{}),
        model_(frequencies_at(point, alignment_), point.number("ratio")),
        chances_(model_),
        columns_(4 * pitch_) {
    if (!point.input) alignment_ = model_.simulate_pair(sites_, point.seed(1));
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
    bench::expect_near(found_.time, expected_.time, time_tolerance<Real>(model_),
                       "the time at the end");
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
        expected_ = model_.search(counts, fixed_passes_);
        run(strategy, stream);
        check(strategy);
        std::printf("%zu,%zu,%.9g\n", i, j, model_.distance(found_, counts));
      }
    }
  }

 private:
  PairCounts load_pair(size_t first, size_t second) {
    bench::parallel_for(sites_, 1 << 18, [&](size_t site) {
      chances_.write_site(alignment_[first][site], alignment_[second][site], &columns_[site],
                          pitch_);
    });
    columns_.upload();
    return count_pairs(alignment_[first], alignment_[second]);
  }

  size_t sites_;
  size_t pitch_;
  int fixed_passes_;
  Alignment alignment_;
  Model model_;
  ChanceTable chances_;
  bench::Mirrored<Real> columns_;
  SearchEnd expected_{};
  SearchEnd found_{};
};

}  // namespace stratbench::f84
