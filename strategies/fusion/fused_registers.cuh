// fused_registers: one kernel, in which a pair of warps keeps the samples of 16 series in
// registers.
//
// Sixteen series are one cache line of each sample, and each warp takes half of the samples. A lane
// loads just those that the tensor cores expect from it, both for the sums of stage 2 and for the
// residuals of stage 4. So no sample passes through shared memory. The two warps exchange only
// their sums and coefficients, and each solves 8 of the series.
//
// The tensor cores would round float to TF32, so floats are widened, and the arithmetic is always
// in double.
//
// It pays up to 16 basis functions, on a GPU that is quick in double. Beyond that, the registers
// run out.
#pragma once

#include <stratbench/core/buffer.hpp>
#include <stratbench/core/kernel_use.cuh>
#include <stratbench/core/launch.cuh>
#include <stratbench/core/stream.hpp>
#include <stratbench/fusion/fragments.cuh>
#include <stratbench/fusion/solve_together.cuh>

namespace stratbench::fusion {

inline constexpr int kPairSeries = 16;
inline constexpr int kPairThreads = 2 * kWarp;
inline constexpr int kRegistersBlock = 4 * kPairThreads;

/// A series' sums, and one more place, which also puts neighbouring series in different banks.
template <int P>
using SeriesSums = double[Fragments<P>::kPanels * Fragments<P>::kPanel + 1];

__device__ inline void sync_pair() {
  asm volatile("bar.sync %0, %1;" ::"r"(1 + threadIdx.x / kPairThreads), "n"(kPairThreads)
               : "memory");
}

/// The weight of a sample, within an ulp or two. IEEE division would branch for rare operands.
__device__ inline double weight_for(double sigma) {
  const double variance = sigma * sigma;
  double rough = 0;
  asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(rough) : "d"(variance));
  const double error = fma(-variance, rough, 1.0);
  // An infinite sigma, which masks a sample, makes the error NaN.
  return isnan(error) ? rough : fma(rough, fma(error, error, error), rough);
}

/// This lane's samples of two neighbouring series. Past the last series, the last is repeated.
template <class Real>
__device__ __forceinline__ void load_samples(const Real* array, size_t count, size_t series,
                                             int first_step, double2 (&samples)[kWarpSteps]) {
  using Pair = std::conditional_t<sizeof(Real) == sizeof(double), double2, float2>;
  const Real* row = array + sample_at(first_step, lane_id()) * count;
  const auto load_each = [&](auto load) {
#pragma unroll
    for (int step = 0; step < kWarpSteps; ++step) {
      const Pair pair = load();
      samples[step] = {pair.x, pair.y};
      row += (sample_at(step + 1, 0) - sample_at(step, 0)) * count;
    }
  };
  if (count % 2 == 0 && reinterpret_cast<uintptr_t>(array) % sizeof(Pair) == 0) {
    load_each([&] { return __ldcs(reinterpret_cast<const Pair*>(row + min(series, count - 2))); });
  } else {
    load_each([&] { return Pair{row[min(series, count - 1)], row[min(series + 1, count - 1)]}; });
  }
}

/// `sums` is the pair's own room in shared memory: the even series, and then the odd ones.
template <class Real, int P>
__device__ __forceinline__ void fit_by_pair(const Fragments<P>* design, const Series<Real>& series,
                                            size_t tile, SeriesSums<P>* sums) {
  using Design = Fragments<P>;
  const int lane = lane_id();
  const int group = lane / kSeriesLanes;
  const int member = lane % kSeriesLanes;
  const int half = warp_id() % 2;
  const int first_step = half * kWarpSteps;
  const size_t even = tile * kPairSeries + 2 * group;

  // Stage 1. All loads are issued before the first weight is worked out.
  double2 w[kWarpSteps];
  double2 y[kWarpSteps];
  load_samples(series.sigma, series.count, even, first_step, w);
  load_samples(series.y, series.count, even, first_step, y);
#pragma unroll
  for (double2& each : w) each = {weight_for(each.x), weight_for(each.y)};

  // Stage 2. A product has a row for each of 16 sums, and a column for each even or odd series.
  const auto sum_panel = [&](int panel, auto sample) {
    double evens[4] = {};
    double odds[4] = {};
#pragma unroll
    for (int step = 0; step < kWarpSteps; ++step) {
      const Two<double> fragment = design->for_sums[panel][first_step + step][lane];
      tensor_multiply_add(evens, fragment, sample(step).x);
      tensor_multiply_add(odds, fragment, sample(step).y);
    }
    // The first warp completes the even series, and the second the odd ones.
    const auto sum_of = [&](int parity, int i) -> double& {
      return sums[8 * parity + 2 * member + i % 2][panel * Design::kPanel + i / 2 * 8 + group];
    };
    for (int i = 0; i < 4; ++i) sum_of(1 - half, i) = half == 0 ? odds[i] : evens[i];
    sync_pair();
    for (int i = 0; i < 4; ++i) sum_of(half, i) += half == 0 ? evens[i] : odds[i];
  };
  // Unrolled, this loop would load so much of the design matrix ahead that the samples spill.
#pragma unroll 1
  for (int panel = 0; panel < Design::kGPanels; ++panel) {
    sum_panel(panel, [&](int step) { return w[step]; });
  }
  sum_panel(Design::kGPanels,
            [&](int step) { return double2{w[step].x * y[step].x, w[step].y * y[step].y}; });
  __syncwarp();

  // Stage 3. A large triangle is shared among 8 lanes, because 4 have too few registers left.
  constexpr int kBeta = Design::kGPanels * Design::kPanel;
  constexpr int kSolvers = P > 12 ? 8 : 4;
#pragma unroll 1
  for (int row = 8 * half + lane / kSolvers; row < 8 * half + 8; row += kWarp / kSolvers) {
    solve_together<P, kSolvers>(sums[row], sums[row] + kBeta);
  }
  sync_pair();

  // Stage 4. Subtracting the fit turns y into the residuals.
  const size_t mine = even + half;
#pragma unroll 1
  for (int step = 0; step < Design::kBetaSteps; ++step) {
    const int p = kSeriesLanes * step + member;
    const double2 beta{sums[group][kBeta + p], sums[8 + group][kBeta + p]};
    if (p < P && mine < series.count)
      series.beta[p * series.count + mine] = half == 0 ? beta.x : beta.y;
#pragma unroll
    for (int k = 0; k < kWarpSteps; k += 2) {
      const double fragment = design->for_residuals[(first_step + k) / 2][step][lane];
      tensor_multiply_add(y[k].x, y[k + 1].x, -beta.x, fragment);
      tensor_multiply_add(y[k].y, y[k + 1].y, -beta.y, fragment);
    }
  }
  double2 chi2{};
#pragma unroll
  for (int step = 0; step < kWarpSteps; ++step) {
    chi2.x += w[step].x * y[step].x * y[step].x;
    chi2.y += w[step].y * y[step].y * y[step].y;
  }
  for (int mask = 1; mask < kSeriesLanes; mask *= 2) {
    chi2 = {chi2.x + shuffle_xor(chi2.x, mask), chi2.y + shuffle_xor(chi2.y, mask)};
  }
  constexpr int kSpare = Design::kPanels * Design::kPanel;
  if (member == 0) sums[8 * (1 - half) + group][kSpare] = half == 0 ? chi2.y : chi2.x;
  sync_pair();
  if (member == 0 && mine < series.count) {
    series.chi2[mine] = sums[8 * half + group][kSpare] + (half == 0 ? chi2.x : chi2.y);
  }
}

template <class Real, int P, bool Staged>
__global__ __launch_bounds__(kRegistersBlock, 1) void fit_in_registers(const Fragments<P>* design,
                                                                       Series<Real> series) {
  extern __shared__ uint4 fit_words[];
  constexpr int kWords = Staged ? sizeof(Fragments<P>) / sizeof(uint4) : 0;
  if constexpr (Staged) {
    // In L1, each read of the design matrix would queue behind other warps' loads of samples.
#pragma unroll 8
    for (int i = threadIdx.x; i < kWords; i += blockDim.x)
      fit_words[i] = reinterpret_cast<const uint4*>(design)[i];
    __syncthreads();
    design = reinterpret_cast<const Fragments<P>*>(fit_words);
  }
  auto* const sums = reinterpret_cast<SeriesSums<P>*>(fit_words + kWords) +
                     threadIdx.x / kPairThreads * kPairSeries;
  for (size_t tile = grid_thread() / kPairThreads; tile * kPairSeries < series.count;
       tile += grid_threads() / kPairThreads) {
    fit_by_pair(design, series, tile, sums);
  }
}

template <class Real, int P>
class FusedRegisters : Requires<needs::fp64_tensor_cores> {
 public:
  static constexpr Info info{"fused_registers", "One kernel that feeds tensor cores from registers",
                             needs::fp64_tensor_cores};

  explicit FusedRegisters(const Job<Real, P>& job) : series_(job.series) {
    if constexpr (P > 16) {
      throw Unsupported("more than 16 basis functions do not fit the registers");
    } else {
      std::vector<Fragments<P>> design(1);
      design[0].fill_from({{job.design.begin(), job.design.end()}, {}});
      design_ = DeviceBuffer<Fragments<P>>::copy_of(design);
      constexpr size_t kSumsBytes = kRegistersBlock / kSeriesLanes * sizeof(SeriesSums<P>);
      const size_t room = device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
      const bool staged = kSumsBytes + sizeof(Fragments<P>) <= room;
      const size_t bytes = kSumsBytes + (staged ? sizeof(Fragments<P>) : 0);
      kernel_ = staged ? fit_in_registers<Real, P, true> : fit_in_registers<Real, P, false>;
      reserve_shared_memory(kernel_, bytes);
      shape_ = {grid_for(kernel_, series_.count * kSeriesLanes, kRegistersBlock, bytes),
                kRegistersBlock, bytes};
    }
  }

  void run(cudaStream_t stream) {
    enqueue(stream);
    wait(stream);
  }

  void enqueue(cudaStream_t stream) const {
    launch(kernel_, shape_, stream, design_.data(), series_);
  }

  void rebind(const Series<Real>& series) { series_.rebind(series); }

  [[nodiscard]] KernelUse heaviest_kernel() const {
    return kernel_use(kernel_, shape_.block, shape_.shared_bytes);
  }

 private:
  Series<Real> series_;
  DeviceBuffer<Fragments<P>> design_;
  Shape shape_;
  void (*kernel_)(const Fragments<P>*, Series<Real>) = nullptr;
};

}  // namespace stratbench::fusion
