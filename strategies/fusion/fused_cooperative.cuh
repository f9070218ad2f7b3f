// fused_cooperative: one kernel, in which a block of 128 threads shares a tile of 16 series.
//
// The tile's samples are read once and stay in shared memory. Stage 2 is then a small matrix
// product, which in double runs on the FP64 tensor cores where there are any. In stage 3, eight
// lanes share each series' rows. No thread ever holds a whole series' sums, so at most a few bytes
// spill at any P.
//
// It pays wherever fused_registers cannot run, and for few series. It has the traffic of one kernel
// and the register use of several.
#pragma once

#include <stratbench/core/buffer.hpp>
#include <stratbench/core/kernel_use.cuh>
#include <stratbench/core/launch.cuh>
#include <stratbench/core/stream.hpp>
#include <stratbench/fusion/solve_together.cuh>
#include <stratbench/fusion/tensor_cores.cuh>

namespace stratbench::fusion {

inline constexpr int kTileSeries = 16;
inline constexpr int kTileThreads = 128;
/// The width of a panel, and also the threads for each series.
inline constexpr int kPanel = 8;

template <class Real, int P>
struct alignas(16) SeriesTile {
  static constexpr int kGPanels = (packed(P) + kPanel - 1) / kPanel;
  static constexpr int kPanels = kGPanels + (P + kPanel - 1) / kPanel;

  Real w[kSamples * kTileSeries];
  Real y[kSamples * kTileSeries];
  Real sums[kTileSeries][kPanels * kPanel + 1];  ///< G, then b, which becomes beta.
  Real chi2[kTileThreads / kTileSeries][kTileSeries];

  /// Rows are rotated so that the four which a matrix instruction reads lie in different banks.
  __device__ static int at(int m, int series) { return m * kTileSeries + (series ^ m % 4 * 4); }
  __device__ Real* b(int series) { return sums[series] + kGPanels * kPanel; }
};

/// Stage 2 for one panel, by one warp. A lane ends with two columns of two series.
template <bool OfZ, class Real, int P>
__device__ void multiply_panel(SeriesTile<Real, P>& tile, const Real* __restrict__ panels,
                               int number) {
  const Real* const panel = panels + number * kSamples * kPanel;
  const int series = lane_id() / 4 * 2;
  const int column = lane_id() % 4 * 2;
  const auto samples = [&](int m) {
    const auto w = reinterpret_cast<const Two<Real>&>(tile.w[tile.at(m, series)]);
    if (!OfZ) return w;
    const auto y = reinterpret_cast<const Two<Real>&>(tile.y[tile.at(m, series)]);
    return Two<Real>{w.first * y.first, w.second * y.second};
  };
  Real sums[4] = {};
  if constexpr (kHasTensorCores && sizeof(Real) == sizeof(double)) {
#pragma unroll 16
    for (int step = 0; step < kSamples / 4; ++step) {
      const int m = 4 * step + lane_id() % 4;
      tensor_multiply_add(sums, samples(m), panel[m * kPanel + lane_id() / 4]);
    }
  } else {
    // The tensor cores would round float to TF32.
#pragma unroll 16
    for (int m = 0; m < kSamples; ++m) {
      const Two<Real> left = samples(m);
      const auto right = reinterpret_cast<const Two<Real>&>(panel[m * kPanel + column]);
      sums[0] += left.first * right.first;
      sums[1] += left.first * right.second;
      sums[2] += left.second * right.first;
      sums[3] += left.second * right.second;
    }
  }
  for (int i = 0; i < 4; ++i) tile.sums[series + i / 2][number * kPanel + column + i % 2] = sums[i];
}

template <class Real, int P>
__global__ __launch_bounds__(kTileThreads) void fit_tile(const Real* __restrict__ design,
                                                         const Real* __restrict__ panels,
                                                         Series<Real> series) {
  using Tile = SeriesTile<Real, P>;
  constexpr int kRowsAtOnce = kTileThreads / kTileSeries;
  constexpr int kMySamples = kSamples / kRowsAtOnce;
  extern __shared__ uint4 tile_memory[];
  Tile& tile = *reinterpret_cast<Tile*>(tile_memory);
  const int column = threadIdx.x % kTileSeries;
  const int row = threadIdx.x / kTileSeries;
  const size_t mine = size_t{blockIdx.x} * kTileSeries + column;

  // All loads are issued before the first division. Past the last series, the last is repeated.
  Real sigma[kMySamples];
  Real y[kMySamples];
#pragma unroll
  for (int k = 0; k < kMySamples; ++k) {
    const size_t i = (row + k * kRowsAtOnce) * series.count + min(mine, series.count - 1);
    sigma[k] = __ldcs(series.sigma + i);
    y[k] = __ldcs(series.y + i);
  }
#pragma unroll
  for (int k = 0; k < kMySamples; ++k) {
    tile.w[tile.at(row + k * kRowsAtOnce, column)] = 1 / (sigma[k] * sigma[k]);
    tile.y[tile.at(row + k * kRowsAtOnce, column)] = y[k];
  }
  __syncthreads();

  for (int panel = warp_id(); panel < Tile::kPanels; panel += kTileThreads / kWarp) {
    panel < Tile::kGPanels ? multiply_panel<false>(tile, panels, panel)
                           : multiply_panel<true>(tile, panels, panel);
  }
  __syncthreads();
  solve_together<P, kPanel>(tile.sums[threadIdx.x / kPanel], tile.b(threadIdx.x / kPanel));
  __syncthreads();

  Real beta[P];
#pragma unroll
  for (int p = 0; p < P; ++p) beta[p] = tile.b(column)[p];
  Real chi2 = 0;
  const auto* const x = static_cast<const Real*>(__builtin_assume_aligned(design, 16));
#pragma unroll 4
  for (int m = row; m < kSamples; m += kRowsAtOnce) {
    const Real miss = residual<P>(tile.y[tile.at(m, column)], x + m * P, beta);
    chi2 += tile.w[tile.at(m, column)] * miss * miss;
  }
  tile.chi2[row][column] = chi2;
  __syncthreads();

  if (mine >= series.count) return;
  for (int p = row; p < P; p += kRowsAtOnce)
    series.beta[p * series.count + mine] = tile.b(column)[p];
  if (row != 0) return;
  for (int other = 1; other < kRowsAtOnce; ++other) chi2 += tile.chi2[other][column];
  series.chi2[mine] = chi2;
}

template <class Real, int P>
class FusedCooperative {
  static constexpr size_t kSharedBytes = sizeof(SeriesTile<Real, P>);

 public:
  static constexpr Info info{"fused_cooperative", "One kernel with a tile in shared memory"};

  explicit FusedCooperative(const Job<Real, P>& job)
      : series_(job.series),
        design_(DeviceBuffer<Real>::copy_of(job.design)),
        panels_(DeviceBuffer<Real>::copy_of(job.panels(kPanel))) {
    reserve_shared_memory(fit_tile<Real, P>, kSharedBytes);
  }

  void run(cudaStream_t stream) {
    enqueue(stream);
    wait(stream);
  }

  void enqueue(cudaStream_t stream) const {
    const auto grid = static_cast<int>(ceil_div(series_.count, kTileSeries));
    launch(fit_tile<Real, P>, {grid, kTileThreads, kSharedBytes}, stream, design_.data(),
           panels_.data(), series_);
  }

  void rebind(const Series<Real>& series) { series_.rebind(series); }

  [[nodiscard]] KernelUse heaviest_kernel() const {
    return kernel_use(fit_tile<Real, P>, kTileThreads, kSharedBytes);
  }

 private:
  Series<Real> series_;
  DeviceBuffer<Real> design_;
  DeviceBuffer<Real> panels_;
};

}  // namespace stratbench::fusion
