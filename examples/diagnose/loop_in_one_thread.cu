// A loop inside one thread: smoothing a signal, with the CPU's loop pasted into a kernel.
#include "forms.cuh"

#include <utility>

constexpr int kSamples = 16384;
constexpr int kSweeps = 400;

__device__ float smoothed(const float* signal, int i) {
  return (signal[max(i - 1, 0)] + 2 * signal[i] + signal[min(i + 1, kSamples - 1)]) / 4;
}

__global__ void smooth_all(const float* signal, float* out) {
  for (int i = 0; i < kSamples; ++i) out[i] = smoothed(signal, i);
}

// No sample needs another's new value, so each can have a thread. Only the author knows that, which
// is why the diagnosis gives just an upper bound.
__global__ void smooth_one(const float* signal, float* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = smoothed(signal, i);
}

template <bool IsSpread>
Outcome smooth() {
  std::vector<float> saw(kSamples);
  for (int i = 0; i < kSamples; ++i) saw[i] = i % 100;
  auto signal = DeviceBuffer<float>::copy_of(saw);
  DeviceBuffer<float> out(kSamples);
  const Stopwatch watch;
  for (int sweep = 0; sweep < kSweeps; ++sweep) {
    if (IsSpread) {
      smooth_one<<<kSamples / 256, 256>>>(signal.data(), out.data());
    } else {
      smooth_all<<<1, 1>>>(signal.data(), out.data());
    }
    std::swap(signal, out);
  }
  const double microseconds = watch.microseconds();
  return {signal.to_vector()[1010], kSweeps, microseconds};
}

int main(int argc, char** argv) {
  return run_form(argc, argv, {{"slow", smooth<false>}, {"spread", smooth<true>}});
}
