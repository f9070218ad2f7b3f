// cpu_threads: each core fits a group of neighbouring series at a time, one in each vector lane.
//
// A group's samples stay in the core's cache from stage 1 to stage 4, so the data is read once.
//
// It pays for a handful of series that are already on the host.
#pragma once

#include <stratbench/core/thread_team.hpp>
#include <stratbench/fusion/job.cuh>

namespace stratbench::fusion {

template <class Real, int P>
class CpuThreads {
  static constexpr int kLanes = 256 / sizeof(Real);

 public:
  static constexpr Info info = as_rival({"cpu_threads", "All CPU cores, vectorised over series"});

  explicit CpuThreads(const Job<Real, P>& job)
      : job_(job), products_(job.products()), team_(threads_for(job.series.count, 4 * kLanes)) {}

  void run(cudaStream_t = nullptr) {
    team_.run([&](int member) {
      const auto [begin, end] = team_.share(ceil_div(job_.series.count, kLanes), member);
      for (size_t group = begin; group < end; ++group) fit_group(group * kLanes);
    });
  }

  void rebind(const Series<Real>& series) { job_.series.rebind(series); }

 private:
  using Samples = Real[kSamples][kLanes];

  template <int Columns>
  static void multiply(const Samples& samples, const Real* matrix, Real (&sums)[Columns][kLanes]) {
    for (int column = 0; column < Columns; ++column) {
      Real sum[kLanes] = {};
      for (int m = 0; m < kSamples; ++m) {
        const Real factor = matrix[m * Columns + column];
        for (int lane = 0; lane < kLanes; ++lane) sum[lane] += samples[m][lane] * factor;
      }
      std::copy_n(sum, kLanes, sums[column]);
    }
  }

  void fit_group(size_t first) const {
    const Series<Real>& series = job_.series;
    const int lanes = static_cast<int>(std::min<size_t>(kLanes, series.count - first));
    Samples y = {};
    Samples w = {};
    Samples z;
    for (int m = 0; m < kSamples; ++m) {
      const Real* const sigma = series.sigma + m * series.count + first;
      std::copy_n(series.y + m * series.count + first, lanes, y[m]);
      for (int lane = 0; lane < lanes; ++lane) w[m][lane] = 1 / (sigma[lane] * sigma[lane]);
      for (int lane = 0; lane < kLanes; ++lane) z[m][lane] = w[m][lane] * y[m][lane];
    }
    Real normal[packed(P)][kLanes];
    Real beta[P][kLanes];
    multiply(w, products_.data(), normal);
    multiply(z, job_.design.data(), beta);

    for (int lane = 0; lane < lanes; ++lane) {
      Real g[packed(P)];
      Real b[P];
      for (int t = 0; t < packed(P); ++t) g[t] = normal[t][lane];
      for (int p = 0; p < P; ++p) b[p] = beta[p][lane];
      solve_normal_equations<P>(g, b);
      for (int p = 0; p < P; ++p)
        series.beta[p * series.count + first + lane] = beta[p][lane] = b[p];
    }

    Real chi2[kLanes] = {};
    for (int m = 0; m < kSamples; ++m) {
      for (int p = 0; p < P; ++p) {
        const Real x = job_.design[m * P + p];
        for (int lane = 0; lane < kLanes; ++lane) y[m][lane] -= x * beta[p][lane];
      }
      for (int lane = 0; lane < kLanes; ++lane) chi2[lane] += w[m][lane] * y[m][lane] * y[m][lane];
    }
    std::copy_n(chi2, lanes, series.chi2 + first);
  }

  Job<Real, P> job_;
  std::vector<Real> products_;
  ThreadTeam team_;
};

}  // namespace stratbench::fusion
