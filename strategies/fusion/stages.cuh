// The four stages as kernels of their own, with arrays in device memory between them.
//
// Each kernel first waits for the one before it. In an ordinary launch that is free, and it lets
// the same kernels be launched as dependents.
#pragma once

#include <stratbench/core/buffer.hpp>
#include <stratbench/core/kernel_use.cuh>
#include <stratbench/core/launch.cuh>
#include <stratbench/core/stream.hpp>
#include <stratbench/fusion/job.cuh>

namespace stratbench::fusion {

inline constexpr int kStageBlock = 128;
inline constexpr int kStagePanel = 16;

template <class Real>
struct Between {
  Real* w;
  Real* z;
  Real* g;
  Real* b;
};

__device__ inline void begin_stage() {
  let_next_kernel_start();
  wait_for_previous_kernel();
}

template <class Real>
__global__ void weigh_samples(Series<Real> series, Between<Real> between) {
  begin_stage();
  // Each thread takes four, a quarter of the array apart, to keep more loads in flight.
  const size_t quarter = kSamples / 4 * series.count;
  if (grid_thread() >= quarter) return;
  Real sigma[4];
  Real y[4];
  for (int k = 0; k < 4; ++k) {
    sigma[k] = series.sigma[k * quarter + grid_thread()];
    y[k] = series.y[k * quarter + grid_thread()];
  }
  for (int k = 0; k < 4; ++k) {
    const Real w = 1 / (sigma[k] * sigma[k]);
    between.w[k * quarter + grid_thread()] = w;
    between.z[k * quarter + grid_thread()] = w * y[k];
  }
}

inline constexpr int panels_of(int columns) { return (columns + kStagePanel - 1) / kStagePanel; }

/// A block takes one panel of columns. Neighbouring blocks share series, so those come from L2.
template <class Real, int P, int GPanels = panels_of(packed(P)),
          int Panels = GPanels + panels_of(P)>
__global__ void multiply_panels(const Real* panels, size_t count, Between<Real> between) {
  __shared__ Real panel[kSamples][kStagePanel];
  const int number = blockIdx.x % Panels;
  for (int i = threadIdx.x; i < kSamples * kStagePanel; i += blockDim.x) {
    panel[i / kStagePanel][i % kStagePanel] = panels[number * kSamples * kStagePanel + i];
  }
  __syncthreads();
  begin_stage();
  const size_t mine = size_t{blockIdx.x / Panels} * blockDim.x + threadIdx.x;
  if (mine >= count) return;

  const bool of_g = number < GPanels;
  const Real* const samples = (of_g ? between.w : between.z) + mine;
  Real sums[kStagePanel] = {};
#pragma unroll 8
  for (int m = 0; m < kSamples; ++m) {
    const Real sample = samples[m * count];
    for (int c = 0; c < kStagePanel; ++c) sums[c] += sample * panel[m][c];
  }
  const int first = (of_g ? number : number - GPanels) * kStagePanel;
  for (int c = 0; c < kStagePanel; ++c) {
    if (first + c >= (of_g ? packed(P) : P)) break;
    (of_g ? between.g : between.b)[(first + c) * count + mine] = sums[c];
  }
}

template <class Real, int P>
__global__ void solve_each_series(Series<Real> series, Between<Real> between) {
  begin_stage();
  const size_t mine = grid_thread();
  if (mine >= series.count) return;
  Real g[packed(P)];
  Real b[P];
#pragma unroll
  for (int t = 0; t < packed(P); ++t) g[t] = between.g[t * series.count + mine];
#pragma unroll
  for (int p = 0; p < P; ++p) b[p] = between.b[p * series.count + mine];
  solve_normal_equations<P>(g, b);
#pragma unroll
  for (int p = 0; p < P; ++p) series.beta[p * series.count + mine] = b[p];
}

template <class Real, int P>
__global__ void add_residuals(const Real* design, Series<Real> series, Between<Real> between) {
  __shared__ Real x[kSamples][P];
  for (int i = threadIdx.x; i < kSamples * P; i += blockDim.x) x[i / P][i % P] = design[i];
  __syncthreads();
  begin_stage();
  const size_t mine = grid_thread();
  if (mine >= series.count) return;
  Real beta[P];
#pragma unroll
  for (int p = 0; p < P; ++p) beta[p] = series.beta[p * series.count + mine];
  Real chi2 = 0;
#pragma unroll 8
  for (int m = 0; m < kSamples; ++m) {
    const Real miss = residual<P>(series.y[m * series.count + mine], x[m], beta);
    chi2 += between.w[m * series.count + mine] * miss * miss;
  }
  series.chi2[mine] = chi2;
}

/// Owns the arrays between the stages, and queues the two that are not matrix products.
template <class Real, int P>
class Stages {
 public:
  void rebind(const Series<Real>& series) { series_.rebind(series); }

  /// Splitting does not abolish stage 3's spills. It takes them out of the loop over samples.
  [[nodiscard]] KernelUse heaviest_kernel() const {
    return kernel_use(solve_each_series<Real, P>, kStageBlock);
  }

 protected:
  Stages(const Job<Real, P>& job, LaunchKind kind)
      : series_(job.series),
        design_(DeviceBuffer<Real>::copy_of(job.design)),
        kind_(kind),
        w_(kSamples * series_.count),
        z_(w_.size()),
        g_(packed(P) * series_.count),
        b_(P * series_.count) {}

  [[nodiscard]] Between<Real> between() const {
    return {w_.data(), z_.data(), g_.data(), b_.data()};
  }

  /// `blocks_each` blocks for every kStageBlock series.
  [[nodiscard]] Shape shape(int blocks_each = 1) const {
    return {static_cast<int>(ceil_div(series_.count, kStageBlock)) * blocks_each, kStageBlock, 0,
            kind_};
  }

  void enqueue_weights(cudaStream_t stream) const {
    launch(weigh_samples<Real>, shape(kSamples / 4), stream, series_, between());
  }

  void enqueue_solves(cudaStream_t stream) const {
    launch(solve_each_series<Real, P>, shape(), stream, series_, between());
  }

  Series<Real> series_;
  DeviceBuffer<Real> design_;

 private:
  LaunchKind kind_;
  DeviceBuffer<Real> w_;
  DeviceBuffer<Real> z_;
  DeviceBuffer<Real> g_;
  DeviceBuffer<Real> b_;
};

}  // namespace stratbench::fusion
