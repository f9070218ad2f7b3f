#include <stratbench/overheads/linking.cuh>

namespace stratbench::overheads {

__device__ float multiply_add_elsewhere(float value, float one);

namespace {

struct SameFile {
  __device__ static float step(float value, float one) { return multiply_add(value, one); }
};

struct OtherFile {
  __device__ static float step(float value, float one) {
    return multiply_add_elsewhere(value, one);
  }
};

}  // namespace

void RelocatableSameFile::run(cudaStream_t stream) { run_build<SameFile>(stream); }
void RelocatableOtherFile::run(cudaStream_t stream) { run_build<OtherFile>(stream); }

}  // namespace stratbench::overheads
