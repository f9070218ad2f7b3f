// Series whose exact fit is known. Each is X beta plus a cosine of a higher frequency, times sigma
// squared. That residual is orthogonal to the basis only under the right weights, so code that
// ignored them would be wrong by about 0.1.
#pragma once

#include <stratbench/bench/harness/mirrored.hpp>
#include <stratbench/bench/harness/race.cuh>
#include <stratbench/bench/harness/split_mix.hpp>
#include <stratbench/fusion/cpu_threads.cuh>
#include <stratbench/fusion/cublas_graph.cuh>
#include <stratbench/fusion/fused_cooperative.cuh>
#include <stratbench/fusion/fused_registers.cuh>
#include <stratbench/fusion/kernel_per_stage.cuh>
#include <stratbench/fusion/monolithic.cuh>
#include <stratbench/fusion/monolithic_capped.cuh>
#include <stratbench/fusion/stages_dependent.cuh>
#include <stratbench/fusion/stages_graph.cuh>

#include <cstdio>

namespace stratbench::fusion {

template <class Real, int P>
class PlantedFits : public bench::WorkloadDefaults {
 public:
  explicit PlantedFits(const bench::Point& point)
      : count_(point.count("series")),
        y_(kSamples * count_),
        sigma_(y_.size()),
        beta_(P * count_),
        chi2_(count_),
        planted_beta_(bench::zeroed_vector<double>(beta_.size())),
        planted_chi2_(count_) {
    for (int m = 0; m < kSamples; ++m) {
      for (int k = 0; k < kSamples; ++k) cosines_[m][k] = std::cos(M_PI * k * (m + 0.5) / kSamples);
    }
    const uint64_t seed = point.seed(5);
    bench::parallel_for(ceil_div(count_, kGroup), 4, [&](size_t group) { plant(group, seed); });
  }

  Job<Real, P> job(const Info& strategy) {
    const bench::Side side = bench::side_of(strategy);
    Job<Real, P> job{{}, {y_.on(side), sigma_.on(side), beta_.on(side), chi2_.on(side), count_}};
    for (const auto& row : cosines_) job.design.insert(job.design.end(), row, row + P);
    return job;
  }

  bench::Work least_work() const {
    bench::Work work{static_cast<double>(count_)};
    work.resident_bytes = work.device_bytes = 2.0 * y_.bytes() + beta_.bytes() + chi2_.bytes();
    (sizeof(Real) == 8 ? work.double_flops : work.float_flops) =
        work.units * (2.0 * kSamples * (packed(P) + 2 * P) + P * P * P / 3.0);
    return work;
  }

  template <class Strategy>
  void poison(Strategy&) {
    beta_.poison(bench::side_of(Strategy::info));
    chi2_.poison(bench::side_of(Strategy::info));
  }

  template <class Strategy>
  void check(Strategy&) {
    fetch(bench::side_of(Strategy::info));
    constexpr double kTolerance = sizeof(Real) == 8 ? 1e-11 : 1e-4;
    bench::parallel_for(beta_.size(), 1 << 18, [&](size_t i) {
      bench::expect_near(beta_[i], planted_beta_[i], kTolerance, "beta of series ", i % count_);
      if (i >= count_) return;
      const double planted = planted_chi2_[i];
      bench::expect_near(chi2_[i], planted, kTolerance * planted, "chi2 of series ", i);
    });
  }

  template <class Strategy>
  bench::Counters counters(Strategy& strategy) {
    if constexpr (kOnCpu<Strategy>) {
      return {};
    } else {
      const KernelUse use = strategy.heaviest_kernel();
      return {{"registers", use.registers},
              {"local_bytes", use.local_bytes},
              {"occupancy", use.occupancy}};
    }
  }

  template <class Strategy>
  void solve(Strategy& strategy, cudaStream_t stream) {
    poison(strategy);
    strategy.run(stream);
    check(strategy);
    std::printf("series,chi2");
    for (int p = 0; p < P; ++p) std::printf(",beta%d", p);
    for (size_t series = 0; series < count_; ++series) {
      std::printf("\n%zu,%.15g", series, chi2_[series]);
      for (int p = 0; p < P; ++p) std::printf(",%.15g", beta_[p * count_ + series]);
    }
    std::puts("");
  }

 private:
  template <class Strategy>
  static constexpr bool kOnCpu = Strategy::info.on_cpu();

  /// Series are planted a group at a time, so that the writes fill whole cache lines.
  static constexpr size_t kGroup = 64;

  void plant(size_t group, uint64_t seed) {
    auto random = bench::SplitMix::for_item(seed, group);
    const size_t first = group * kGroup;
    const size_t size = std::min(kGroup, count_ - first);
    double beta[kGroup][P];
    double amplitude[kGroup];
    size_t frequency[kGroup];
    for (size_t s = 0; s < size; ++s) {
      for (int p = 0; p < P; ++p) {
        planted_beta_[p * count_ + first + s] = beta[s][p] = random.between(-1, 1);
      }
      amplitude[s] = random.between(0.5, 1);
      frequency[s] = P + random.below(kSamples - P);
    }
    for (int m = 0; m < kSamples; ++m) {
      for (size_t s = 0; s < size; ++s) {
        const double sigma = static_cast<Real>(random.between(0.5, 2));
        const double wave = amplitude[s] * cosines_[m][frequency[s]];
        double y = wave * sigma * sigma;
        for (int p = 0; p < P; ++p) y += cosines_[m][p] * beta[s][p];
        y_[m * count_ + first + s] = static_cast<Real>(y);
        sigma_[m * count_ + first + s] = static_cast<Real>(sigma);
        planted_chi2_[first + s] += wave * wave * sigma * sigma;
      }
    }
  }

  void fetch(bench::Side side) {
    beta_.fetch(side);
    chi2_.fetch(side);
  }

  size_t count_;
  double cosines_[kSamples][kSamples];
  bench::Mirrored<Real> y_;
  bench::Mirrored<Real> sigma_;
  bench::Mirrored<Real> beta_;
  bench::Mirrored<Real> chi2_;
  std::vector<double> planted_beta_;
  std::vector<double> planted_chi2_;
};

template <class Real, int P>
using Strategies = StrategyList<CpuThreads<Real, P>, Monolithic<Real, P>, MonolithicCapped<Real, P>,
                                KernelPerStage<Real, P>, StagesGraph<Real, P>,
                                StagesDependent<Real, P>, Cublas<Real, P>, CublasGraph<Real, P>,
                                FusedCooperative<Real, P>, FusedRegisters<Real, P>>;

template <class Real, int... Bases>
void add_bases(bench::Study& study, const std::string& precision) {
  (bench::race<PlantedFits<Real, Bases>>(study, Strategies<Real, Bases>{},
                                         [=](const bench::Point& point) {
                                           return point.is("precision", precision) &&
                                                  point.count("basis") == Bases;
                                         }),
   ...);
}

}  // namespace stratbench::fusion
