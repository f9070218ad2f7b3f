#include <stratbench/launches/device_launch.cuh>

namespace stratbench::launches {
namespace {

template <int Bytes>
__global__ void child(Step step, Arguments<Bytes> arguments) {
  step.work(blockIdx.x, gridDim.x, arguments.operand());
}

// Launches from one block into the default stream run in order.
template <int Bytes>
__global__ void parent(Arrays arrays, const Arguments<Bytes>* arguments, const int* kernels) {
  for (int kernel = 0; kernel < *kernels; ++kernel) {
    child<Bytes><<<arrays.blocks, kBlock>>>(arrays.step(kernel), arguments[kernel]);
  }
  // The host never hears of a launch that failed here.
  if (cudaGetLastError() != cudaSuccess) __trap();
}

}  // namespace

template <int Bytes>
void launch_parent(const DeviceArguments<Bytes>& on_device, cudaStream_t stream) {
  launch(parent<Bytes>, {}, stream, on_device.job.arrays, on_device.arguments(),
         on_device.kernels());
}

template void launch_parent(const DeviceArguments<8>&, cudaStream_t);
template void launch_parent(const DeviceArguments<256>&, cudaStream_t);
template void launch_parent(const DeviceArguments<4000>&, cudaStream_t);

}  // namespace stratbench::launches
