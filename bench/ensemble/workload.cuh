// Owns the sites of many pairs of sequences, and knows where each of their searches must end.
#pragma once

#include <stratbench/bench/harness/split_mix.hpp>
#include <stratbench/bench/reduce_loop/f84_sites.cuh>
#include <stratbench/ensemble/job.cuh>

#include <cstdio>

namespace stratbench::f84 {

class ManyPairs : public bench::WorkloadDefaults {
  using Problem = Search<double>;

 public:
  explicit ManyPairs(const bench::Point& point)
      : seed_(point.seed(1)),
        sites_(point.count("sites")),
        pitch_(ceil_div(sites_, 4) * 4),
        alignment_(point.input ? parse_fasta(*point.input) : Alignment{}),
        model_(frequencies_at(point, alignment_), point.number("ratio")),
        columns_(4 * pitch_ * point.count("problems")),
        expected_(point.count("problems")) {
    for (size_t i = 0; i < alignment_.size(); ++i) {
      for (size_t j = i + 1; j < alignment_.size(); ++j) pairs_.emplace_back(i, j);
    }
    const ChanceTable chances(model_);
    bench::parallel_for(expected_.size(), 1, [&](size_t number) {
      const Alignment pair = sequences_of(number);
      double* const columns = &columns_[4 * pitch_ * number];
      for (size_t site = 0; site < sites_; ++site) {
        chances.write_site(pair[0][site], pair[1][site], columns + site, pitch_);
      }
      expected_[number] = model_.search(count_pairs(pair[0], pair[1]), 0);
    });
  }

  ensemble::Job<Problem> job(const Info& strategy) {
    const double* const columns = columns_.on(bench::side_of(strategy));
    ensemble::Job<Problem> job;
    for (size_t number = 0; number < expected_.size(); ++number) {
      job.push_back(
          {columns + 4 * pitch_ * number, sites_, pitch_, model_.general_share(), 99, 2e-7});
    }
    return job;
  }

  bench::Work least_work() const {
    bench::Work work;
    work.units = 0;
    for (const SearchEnd& end : expected_) work.units += static_cast<double>(sites_) * end.passes;
    work.resident_bytes = static_cast<double>(columns_.bytes());
    work.device_bytes = 32.0 * sites_ * expected_.size();
    work.double_flops = 13 * work.units;
    return work;
  }

  bool run_returns_whole_answer() const { return true; }

  template <class Strategy>
  void poison(Strategy&) {
    found_ = nullptr;
  }

  template <class Strategy>
  void run(Strategy& strategy, cudaStream_t stream) {
    found_ = strategy.run(stream);
  }

  template <class Strategy>
  void check(Strategy&) {
    for (size_t number = 0; number < expected_.size(); ++number) {
      bench::expect_near(found_[number].time, expected_[number].time,
                         time_tolerance<double>(model_), "the time at the end of problem ", number);
    }
  }

  template <class Strategy>
  bench::Counters counters(Strategy&) {
    const auto [fewest, most] = std::minmax_element(
        expected_.begin(), expected_.end(), [](auto& a, auto& b) { return a.passes < b.passes; });
    return {{"fewest_passes", fewest->passes}, {"most_passes", most->passes}};
  }

  template <class Strategy>
  void solve(Strategy& strategy, cudaStream_t stream) {
    run(strategy, stream);
    check(strategy);
    std::puts("i,j,distance");
    for (size_t number = 0; number < expected_.size(); ++number) {
      const auto [i, j] = pairs_.empty() ? std::pair(2 * number, 2 * number + 1) : pairs_[number];
      const Alignment pair = sequences_of(number);
      const SearchEnd end{found_[number].time, found_[number].step, found_[number].passes};
      std::printf("%zu,%zu,%.9g\n", i, j, model_.distance(end, count_pairs(pair[0], pair[1])));
    }
  }

 private:
  /// A search steps up to its time by tenths, so distant pairs take more passes.
  Alignment sequences_of(size_t number) const {
    if (!pairs_.empty())
      return {alignment_[pairs_[number].first], alignment_[pairs_[number].second]};
    auto random = bench::SplitMix::for_item(seed_, number);
    const double time = random.between(0.05, 3);
    return model_.simulate_pair(sites_, time, random.next());
  }

  uint64_t seed_;
  size_t sites_;
  size_t pitch_;
  Alignment alignment_;
  Model model_;
  std::vector<std::pair<size_t, size_t>> pairs_;  ///< Empty without an input.
  bench::Mirrored<double> columns_;
  std::vector<SearchEnd> expected_;
  const Problem::State* found_ = nullptr;
};

}  // namespace stratbench::f84
