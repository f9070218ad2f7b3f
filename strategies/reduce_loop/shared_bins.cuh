// shared_bins: each block adds into copies of the bins in shared memory, and adds those to global
// memory once, at its end.
//
// With a copy for each lane, no two threads of a warp ever meet at an address or in a bank. That
// matters most for floating point, whose atomic addition in shared memory is a loop that retries.
//
// It pays whenever at least one copy fits, and a block has more terms than there are bins.
#pragma once

#include <stratbench/reduce_loop/global_atomics.cuh>

namespace stratbench::reduce_loop {

inline constexpr int kBinningBlock = 512;

template <class Problem>
__global__ __launch_bounds__(kBinningBlock) void add_to_shared_bins(
    Problem problem, const __grid_constant__ CoefficientsOf<Problem> coefficients, size_t size,
    SumOf<Problem>* total, int copies) {
  using Sum = SumOf<Problem>;
  using Value = typename Sum::Value;
  auto* const bins = dynamic_shared<Value>();
  for (int k = threadIdx.x; k < Sum::kCount * copies; k += kBinningBlock) bins[k] = 0;
  __syncthreads();

  const typename Sum::Adder add{bins + threadIdx.x % copies, copies};
  for (size_t i = grid_thread(); i < size; i += grid_threads()) {
    problem.add_term(item_at(problem, i), coefficients, add);
  }
  __syncthreads();

  for (int bin = threadIdx.x; bin < Sum::kCount; bin += kBinningBlock) {
    Value sum = 0;
    // Each thread starts at another copy, and so in another bank.
    for (int k = 0, copy = bin % copies; k < copies;
         ++k, copy = copy + 1 == copies ? 0 : copy + 1) {
      sum += bins[bin * copies + copy];
    }
    if (sum != 0) typename Sum::Adder{total->values}(bin, sum);
  }
}

template <class Problem>
class SharedBins : public BinnedLoop<Problem> {
 public:
  static constexpr Info info = as_rival({"shared_bins",
                                         "Copies of the bins in shared memory",
                                         needs::nothing,
                                         gives_up::nothing,
                                         {"copies", 32, 1, 32}});

  /// It takes fewer copies if that many do not fit.
  explicit SharedBins(const Problem& problem, int copies = info.knob.preset)
      : BinnedLoop<Problem>(problem), copies_(info.knob.checked(copies)) {
    const auto kernel = add_to_shared_bins<Problem>;
    while (copies_ > 1 && copies_ * sizeof(SumOf<Problem>) > shared_memory_room(kernel))
      copies_ /= 2;
    const size_t bytes = copies_ * sizeof(SumOf<Problem>);
    reserve_shared_memory(kernel, bytes);
    shape_ = {grid_for(kernel, problem.size(), kBinningBlock, bytes), kBinningBlock, bytes};
  }

  StateOf<Problem> run(cudaStream_t stream) {
    return this->run_with(add_to_shared_bins<Problem>, shape_, stream, copies_);
  }

 private:
  int copies_;
  Shape shape_;
};

}  // namespace stratbench::reduce_loop
