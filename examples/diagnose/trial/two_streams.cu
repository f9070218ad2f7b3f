// Several streams: two fields advance side by side, and meet after every step.
#include "../forms.cuh"

constexpr int kCells = 1 << 16;
constexpr int kSteps = 5000;

__global__ void advance(float* field, float rate) {
  float& value = field[blockIdx.x * blockDim.x + threadIdx.x];
  for (int i = 0; i < 200; ++i) value += rate * (1 - value);
}

__global__ void exchange(float* first, float* second) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  first[i] = second[i] = first[i] * second[i];
}

template <bool AsGraph>
Outcome simulate() {
  const auto first = DeviceBuffer<float>::zeroed(kCells);
  const auto second = DeviceBuffer<float>::zeroed(kCells);
  const Stream stream;
  const Stream side;
  const stratbench::Event fork;
  const stratbench::Event join;
  const auto step = [&](cudaStream_t in) {
    fork.record(in);
    fork.make_stream_wait(side);
    advance<<<kCells / 256, 256, 0, in>>>(first.data(), 1e-3F);
    advance<<<kCells / 256, 256, 0, side>>>(second.data(), 2e-3F);
    join.record(side);
    join.make_stream_wait(in);
    exchange<<<kCells / 256, 256, 0, in>>>(first.data(), second.data());
  };
  const Graph graph = AsGraph ? Graph::capture(step) : Graph();
  const Stopwatch watch;
  for (int i = 0; i < kSteps; ++i) AsGraph ? graph.launch(stream) : step(stream);
  const double microseconds = watch.microseconds();
  return {first.to_vector()[0], kSteps, microseconds};
}

int main(int argc, char** argv) {
  return run_form(argc, argv, {{"slow", simulate<false>}, {"graph", simulate<true>}});
}
