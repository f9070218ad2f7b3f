// resident: one cooperative kernel does every step, with a barrier where a kernel would have ended.
//
// Nothing is launched between steps, so a busy GPU cannot come between them either. A single block
// needs only __syncthreads, which is far cheaper than a barrier across the grid.
//
// Pays when the steps can share one kernel, above all for one block or beside other work.
#pragma once

#include <stratbench/launches/device_arguments.cuh>

#include <cooperative_groups.h>

namespace stratbench::launches {

template <int Bytes>
__global__ void run_all_steps(Arrays arrays, const Arguments<Bytes>* arguments,
                              const int* kernels) {
  const int length = *kernels;
  for (int kernel = 0; kernel < length; ++kernel) {
    const uint32_t addend = arguments[kernel].addend();
    for (int block = blockIdx.x; block < arrays.blocks; block += gridDim.x) {
      arrays.step(kernel).work(block, arrays.blocks, addend);
    }
    gridDim.x == 1 ? __syncthreads() : cooperative_groups::this_grid().sync();
  }
}

template <int Bytes>
class Resident : Requires<needs::cooperative_launch> {
 public:
  static constexpr Info info = for_problems_with(
      "steps that can share one kernel",
      {"resident", "One resident kernel, with a barrier between steps", needs::cooperative_launch});

  explicit Resident(const Job<Bytes>& job)
      : on_device_(job),
        shape_{std::min(job.arrays.blocks, resident_blocks(run_all_steps<Bytes>, kBlock)), kBlock,
               0, LaunchKind::cooperative} {}

  const uint32_t* run(cudaStream_t stream) {
    const uint32_t* const answer = enqueue(stream);
    wait(stream);
    return answer;
  }

  const uint32_t* enqueue(cudaStream_t stream) const {
    on_device_.enqueue_upload(stream);
    launch(run_all_steps<Bytes>, shape_, stream, on_device_.job.arrays, on_device_.arguments(),
           on_device_.kernels());
    return on_device_.job.answer();
  }

  void rebind(const Job<Bytes>& job) { on_device_.rebind(job); }

 private:
  DeviceArguments<Bytes> on_device_;
  Shape shape_;
};

}  // namespace stratbench::launches
