// Many small downloads: after each step of a heat equation, the host reads a dozen strips of it.
#include "../forms.cuh"

#include <utility>

constexpr int kSide = 2048;
constexpr int kSteps = 1500;
constexpr int kProbes = 12;
constexpr int kStrip = 128;

__host__ __device__ int start_of(int probe) {
  return (probe * probe * 13 + 1) * kSide + probe * 99;
}

__global__ void diffuse(const float* now, float* next) {
  const int i = (blockIdx.y + 1) * kSide + blockIdx.x * blockDim.x + threadIdx.x;
  next[i] = (now[i - 1] + now[i + 1] + now[i - kSide] + now[i + kSide]) / 4 + (i % 5 == 0);
}

__global__ void gather(const float* field, float* strips) {
  strips[blockIdx.x * kStrip + threadIdx.x] = field[start_of(blockIdx.x) + threadIdx.x];
}

template <bool IsBatched>
Outcome simulate() {
  auto now = DeviceBuffer<float>::zeroed(kSide * kSide);
  auto next = DeviceBuffer<float>::zeroed(kSide * kSide);
  const DeviceBuffer<float> gathered(kProbes * kStrip);
  std::vector<float> strips(kProbes * kStrip);
  double sum = 0;
  const Stopwatch watch;
  for (int step = 0; step < kSteps; ++step) {
    diffuse<<<dim3(kSide / 256, kSide - 2), 256>>>(now.data(), next.data());
    std::swap(now, next);
    if (IsBatched) {
      gather<<<kProbes, kStrip>>>(now.data(), gathered.data());
      cudaMemcpy(strips.data(), gathered.data(), gathered.bytes(), cudaMemcpyDeviceToHost);
    }
    for (int probe = 0; probe < kProbes && !IsBatched; ++probe) {
      cudaMemcpy(&strips[probe * kStrip], now.data() + start_of(probe), kStrip * sizeof(float),
                 cudaMemcpyDeviceToHost);
    }
    for (const float value : strips) sum += value;
  }
  return {sum, kSteps, watch.microseconds()};
}

int main(int argc, char** argv) {
  return run_form(argc, argv, {{"slow", simulate<false>}, {"batch_copies", simulate<true>}});
}
