// single_kernel: one launch per pass. The block that finishes last adds up the partial sums and
// writes the total to mapped memory, which the host is polling.
//
// This is as quick as a pass gets while the host still decides: no copy and no wait for the stream.
//
// It pays when the decision has to stay on the host.
#pragma once

#include <stratbench/core/launch.cuh>
#include <stratbench/core/mailbox.cuh>
#include <stratbench/core/sum.cuh>
#include <stratbench/reduce_loop/problem.cuh>

namespace stratbench::reduce_loop {

template <class Problem>
__global__ void sum_to_host(Problem problem, CoefficientsOf<Problem> coefficients, size_t size,
                            GridSum<SumOf<Problem>> grid_sum,
                            typename Mailbox<SumOf<Problem>>::Reply reply) {
  auto sum = strided_sum(problem, coefficients, grid_thread(), grid_threads(), size);
  if (grid_sum.finish(sum)) reply.send(sum);
}

template <class Problem>
class SingleKernel {
  static_assert(kSuitsAKernel<Problem>);

 public:
  static constexpr Info info{"single_kernel", "One kernel per pass, with its sum in mapped memory",
                             needs::nothing, gives_up::idle_core, block_knob()};
  static constexpr size_t kSharedBytes = kBlockSumBytes<SumOf<Problem>>;

  explicit SingleKernel(const Problem& problem, int block = info.knob.preset)
      : problem_(problem),
        shape_{grid_for(sum_to_host<Problem>, problem.size(), info.knob.checked(block)), block},
        grid_sum_(shape_.grid) {}

  StateOf<Problem> run(cudaStream_t stream) {
    return loop_on_host(problem_, [&](const auto& coefficients) {
      launch(sum_to_host<Problem>, shape_, stream, problem_, coefficients, problem_.size(),
             grid_sum_.view(), mailbox_.expect());
      return mailbox_.receive(stream);
    });
  }

  void rebind(const Problem& problem) { member::replace(problem_, problem); }

 private:
  Problem problem_;
  Shape shape_;
  GridSumStorage<SumOf<Problem>> grid_sum_;
  Mailbox<SumOf<Problem>> mailbox_;
};

}  // namespace stratbench::reduce_loop
