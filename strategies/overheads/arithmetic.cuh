// The ceilings of arithmetic: independent chains of fused multiply-adds, without tensor cores.
//
// Each step is x * 1 + 1 with the ones given at run time, so a chain ends on its own length.
#pragma once

#include <stratbench/core/sum.cuh>
#include <stratbench/overheads/probe.cuh>

#include <type_traits>

namespace stratbench::overheads {

template <class Real, int Chains>
__global__ void count_multiply_adds(Real one, int steps, Tally* tally) {
  Real chains[Chains];
  for (int chain = 0; chain < Chains; ++chain) chains[chain] = one * chain;
#pragma unroll 32
  for (int step = 0; step < steps; ++step) {
    for (Real& chain : chains) chain = fma(chain, one, one);
  }
  Tally count = 0;
  for (int chain = 0; chain < Chains; ++chain) count += static_cast<Tally>(chains[chain]) - chain;
  count = warp_sum(count);
  if (lane_id() == 0) atomicAdd(tally, count);
}

template <class Real>
class Arithmetic : public Counted<1> {
  static constexpr int kChains = 8;
  static constexpr int kSteps = 65536 / sizeof(Real);

 public:
  static constexpr Info info = std::is_same_v<Real, double>
                                   ? Info{"arithmetic_double", "Multiply-adds in double"}
                                   : Info{"arithmetic_float", "Multiply-adds in float"};
  static constexpr const char* kCounts = "flops";

  explicit Arithmetic(Job) {}

  void run(cudaStream_t stream) {
    launch(count_multiply_adds<Real, kChains>, shape_, stream, Real{1}, kSteps, tally());
    wait(stream);
  }

  [[nodiscard]] Tally due() const { return Tally{kChains} * kSteps * shape_.grid * shape_.block; }
  [[nodiscard]] double operations() const { return 2.0 * static_cast<double>(due()); }

 private:
  Shape shape_{resident_blocks(count_multiply_adds<Real, kChains>, 256), 256};
};

}  // namespace stratbench::overheads
