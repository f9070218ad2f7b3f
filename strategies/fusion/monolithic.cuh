// monolithic: one kernel, and one thread does all four stages of a series.
//
// Nothing between the stages reaches memory. But a thread holds P (P + 3) / 2 running sums through
// the whole loop over samples. Once those pass 255 registers, every sample loads and stores the
// rest.
//
// It pays while the sums fit in registers, and there are enough series to fill the GPU.
#pragma once

#include <stratbench/core/buffer.hpp>
#include <stratbench/core/kernel_use.cuh>
#include <stratbench/core/launch.cuh>
#include <stratbench/core/stream.hpp>
#include <stratbench/fusion/job.cuh>

namespace stratbench::fusion {

inline constexpr int kSeriesPerBlock = 128;
inline constexpr int kUncapped = 255;

template <class Real, int P, int Registers>
__global__ __maxnreg__(Registers) void fit_whole_series(const Real* design, Series<Real> series) {
  __shared__ Real x[kSamples][P];
  for (int i = threadIdx.x; i < kSamples * P; i += blockDim.x) x[i / P][i % P] = design[i];
  __syncthreads();
  const size_t mine = grid_thread();
  if (mine >= series.count) return;

  // Each sample is fetched a turn early, so that its load overlaps the arithmetic of the last.
  Real next_y = series.y[mine];
  Real next_sigma = series.sigma[mine];
  const auto take_sample = [&](int m, Real& y, Real& w) {
    const Real sigma = next_sigma;
    y = next_y;
    next_y = series.y[(m + 1) % kSamples * series.count + mine];
    next_sigma = series.sigma[(m + 1) % kSamples * series.count + mine];
    w = 1 / (sigma * sigma);
  };

  Real g[packed(P)] = {};
  Real b[P] = {};
  Real y;
  Real w;
#pragma unroll 1
  for (int m = 0; m < kSamples; ++m) {
    take_sample(m, y, w);
#pragma unroll
    for (int i = 0; i < P; ++i) {
      const Real weighted = w * x[m][i];
      b[i] += weighted * y;
#pragma unroll
      for (int j = 0; j <= i; ++j) g[packed(i, j)] += weighted * x[m][j];
    }
  }
  solve_normal_equations<P>(g, b);

  Real chi2 = 0;
#pragma unroll 1
  for (int m = 0; m < kSamples; ++m) {
    take_sample(m, y, w);
    const Real miss = residual<P>(y, x[m], b);
    chi2 += w * miss * miss;
  }
#pragma unroll
  for (int p = 0; p < P; ++p) series.beta[p * series.count + mine] = b[p];
  series.chi2[mine] = chi2;
}

template <class Real, int P>
class Monolithic {
 public:
  static constexpr Info info{"monolithic", "One kernel, with a thread for each series"};
  using Kernel = void (*)(const Real*, Series<Real>);

  explicit Monolithic(const Job<Real, P>& job, Kernel kernel = fit_whole_series<Real, P, kUncapped>)
      : series_(job.series), design_(DeviceBuffer<Real>::copy_of(job.design)), kernel_(kernel) {}

  void run(cudaStream_t stream) {
    enqueue(stream);
    wait(stream);
  }

  void enqueue(cudaStream_t stream) const {
    const auto grid = static_cast<int>(ceil_div(series_.count, kSeriesPerBlock));
    launch(kernel_, {grid, kSeriesPerBlock}, stream, design_.data(), series_);
  }

  void rebind(const Series<Real>& series) { series_.rebind(series); }

  [[nodiscard]] KernelUse heaviest_kernel() const { return kernel_use(kernel_, kSeriesPerBlock); }

 private:
  Series<Real> series_;
  DeviceBuffer<Real> design_;
  Kernel kernel_;
};

}  // namespace stratbench::fusion
