// The design matrix, cut into the fragments that the lanes of a warp hand to the tensor cores.
#pragma once

#include <stratbench/fusion/job.cuh>
#include <stratbench/fusion/tensor_cores.cuh>

namespace stratbench::fusion {

/// In a step, four lanes each give one sample of the same series.
inline constexpr int kSeriesLanes = 4;
inline constexpr int kSteps = kSamples / kSeriesLanes;
inline constexpr int kWarpSteps = kSteps / 2;

/// A lane's samples come in neighbouring pairs, as the columns of a product do.
__host__ __device__ inline int sample_at(int step, int lane) {
  return step / 2 * 8 + lane % kSeriesLanes * 2 + step % 2;
}

/// Fragments lie in the order in which lanes read them, so that every read is coalesced.
template <int P>
struct Fragments {
  static constexpr int kPanel = 16;
  static constexpr int kGPanels = (packed(P) + kPanel - 1) / kPanel;
  static constexpr int kPanels = kGPanels + (P + kPanel - 1) / kPanel;
  static constexpr int kBetaSteps = (P + kSeriesLanes - 1) / kSeriesLanes;

  Two<double> for_sums[kPanels][kSteps][kWarp];
  double for_residuals[kSteps / 2][kBetaSteps][kWarp];

  void fill_from(const Job<double, P>& job) {
    const std::vector<double> panels = job.panels(kPanel);
    for (int lane = 0; lane < kWarp; ++lane) {
      for (int step = 0; step < kSteps; ++step) {
        for (int panel = 0; panel < kPanels; ++panel) {
          const double* row = &panels[(panel * kSamples + sample_at(step, lane)) * kPanel];
          for_sums[panel][step][lane] = {row[lane / 4], row[lane / 4 + 8]};
        }
      }
      for (int pair = 0; pair < kSteps / 2; ++pair) {
        for (int step = 0; step < kBetaSteps; ++step) {
          const int p = 4 * step + lane % 4;
          for_residuals[pair][step][lane] = p < P ? job.design[(8 * pair + lane / 4) * P + p] : 0;
        }
      }
    }
  }
};

}  // namespace stratbench::fusion
