// A sum and a decision in a loop: gradient descent towards the centre of some noisy readings, by a
// loss that outliers do not sway.
#include "forms.cuh"

#include <stratbench/core/sum.cuh>
#include <stratbench/step_loop/ladder.cuh>

#include <cmath>

constexpr int kBlocks = 128;
constexpr int kReadings = kBlocks * 256;

struct Search {
  double centre;
  int passes;
  int is_done;

  __host__ __device__ void decide(double slope) {
    if (is_done) return;
    centre += 0.002 * slope / kReadings;
    ++passes;
    is_done = fabs(slope) < 1e-9 * kReadings;
  }
};

__device__ void add_slopes(const double* readings, double centre, double* parts) {
  __shared__ double scratch[8];
  const double miss = readings[blockIdx.x * blockDim.x + threadIdx.x] - centre;
  const double sum = stratbench::block_sum(miss * rsqrt(1 + miss * miss), scratch);
  if (threadIdx.x == 0) parts[blockIdx.x] = sum;
}

__device__ double total_of(const double* parts) {
  __shared__ double scratch[kBlocks / 32];
  return stratbench::block_sum(parts[threadIdx.x], scratch);
}

DeviceBuffer<double> make_readings() {
  std::vector<double> readings(kReadings);
  for (int i = 0; i < kReadings; ++i) readings[i] = 3 + std::tan(i * 0.7) / 4;
  return DeviceBuffer<double>::copy_of(readings);
}

__global__ void slopes(const double* readings, double centre, double* parts) {
  add_slopes(readings, centre, parts);
}

__global__ void total(const double* parts, double* sum) {
  if (const double all = total_of(parts); threadIdx.x == 0) *sum = all;
}

Outcome slow() {
  const auto readings = make_readings();
  const DeviceBuffer<double> parts(kBlocks);
  const DeviceBuffer<double> sum(1);
  Search search{};
  const Stopwatch watch;
  while (!search.is_done) {
    slopes<<<kBlocks, 256>>>(readings.data(), search.centre, parts.data());
    total<<<1, kBlocks>>>(parts.data(), sum.data());
    double slope = 0;
    STRATBENCH_CHECK(cudaMemcpy(&slope, sum.data(), sizeof slope, cudaMemcpyDeviceToHost));
    search.decide(slope);
  }
  return {search.centre, search.passes, watch.microseconds()};
}

// For the other forms the search lives on the device, and the second kernel takes the decision.
// A pass after the end changes nothing, so the host may look at the flag seldom, or never.

__global__ void slopes_at(const double* readings, const Search* search, double* parts) {
  add_slopes(readings, search->centre, parts);
}

__global__ void total_and_decide(const double* parts, Search* search) {
  if (const double all = total_of(parts); threadIdx.x == 0) search->decide(all);
}

template <class Rung>
Outcome on_the_ladder() {
  const auto readings = make_readings();
  const DeviceBuffer<double> parts(kBlocks);
  const auto search = DeviceBuffer<Search>::zeroed(1);
  const Stream stream;
  const Rung loop(stratbench::step_loop::until_set(&search.data()->is_done), [&](cudaStream_t in) {
    slopes_at<<<kBlocks, 256, 0, in>>>(readings.data(), search.data(), parts.data());
    total_and_decide<<<1, kBlocks, 0, in>>>(parts.data(), search.data());
  });
  const Stopwatch watch;
  loop.run(stream);
  const Search last = search.to_vector()[0];
  return {last.centre, last.passes, watch.microseconds()};
}

int main(int argc, char** argv) {
  using namespace stratbench::step_loop;
  return run_form(argc, argv,
                  {{"slow", slow},
                   {"check_every", on_the_ladder<CheckEvery>},
                   {"check_every+graph", on_the_ladder<GraphOfSteps>},
                   {"while_graph", on_the_ladder<WhileGraph>}});
}
