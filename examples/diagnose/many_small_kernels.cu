// Many small kernels with waits: a wave on a string, with a wait after every kernel "to be safe".
#include "forms.cuh"

#include <stratbench/step_loop/ladder.cuh>

#include <cmath>

constexpr int kPoints = 16384;
constexpr int kSteps = 8000;

__global__ void accelerate(const float* heights, float* speeds) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float around = heights[(i + 1) % kPoints] + heights[(i + kPoints - 1) % kPoints];
  speeds[i] += 0.25F * (around - 2 * heights[i]);
}

__global__ void damp(float* speeds) { speeds[blockIdx.x * blockDim.x + threadIdx.x] *= 0.9999F; }

__global__ void move(float* heights, const float* speeds) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  heights[i] += speeds[i];
}

struct String {
  DeviceBuffer<float> heights = plucked();
  DeviceBuffer<float> speeds = DeviceBuffer<float>::zeroed(kPoints);

  static DeviceBuffer<float> plucked() {
    std::vector<float> heights(kPoints);
    for (int i = 0; i < kPoints; ++i) heights[i] = std::exp(-std::abs(i - 4000) / 500.0F);
    return DeviceBuffer<float>::copy_of(heights);
  }

  Outcome outcome(double microseconds) const {
    return {heights.to_vector()[8000], kSteps, microseconds};
  }
};

Outcome slow() {
  const String string;
  const Stopwatch watch;
  for (int step = 0; step < kSteps; ++step) {
    accelerate<<<kPoints / 256, 256>>>(string.heights.data(), string.speeds.data());
    STRATBENCH_CHECK(cudaDeviceSynchronize());
    damp<<<kPoints / 256, 256>>>(string.speeds.data());
    STRATBENCH_CHECK(cudaDeviceSynchronize());
    move<<<kPoints / 256, 256>>>(string.heights.data(), string.speeds.data());
    STRATBENCH_CHECK(cudaDeviceSynchronize());
  }
  return string.outcome(watch.microseconds());
}

// The kernels of one stream run in order anyway, so no wait is needed until the end.
template <class Rung>
Outcome on_the_ladder() {
  const String string;
  const Stream stream;
  const Rung loop(stratbench::step_loop::times(kSteps), [&](cudaStream_t in) {
    accelerate<<<kPoints / 256, 256, 0, in>>>(string.heights.data(), string.speeds.data());
    damp<<<kPoints / 256, 256, 0, in>>>(string.speeds.data());
    move<<<kPoints / 256, 256, 0, in>>>(string.heights.data(), string.speeds.data());
  });
  const Stopwatch watch;
  loop.run(stream);
  return string.outcome(watch.microseconds());
}

int main(int argc, char** argv) {
  using namespace stratbench::step_loop;
  return run_form(
      argc, argv,
      {{"slow", slow}, {"queue", on_the_ladder<Queued>}, {"graph", on_the_ladder<GraphOfSteps>}});
}
