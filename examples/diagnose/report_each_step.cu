// A step that reports to the host: random walkers, and a log of how many have escaped.
#include "forms.cuh"

#include <numeric>

constexpr int kWalkers = 32768;
constexpr int kSteps = 16000;
constexpr int kBatch = 16;

/// Adds the walkers that have escaped to `count`, and clears the count of the next step.
__global__ void walk(int* places, unsigned* seeds, int* count, int* next_count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  seeds[i] = seeds[i] * 1664525 + 1013904223 + 2 * i;
  places[i] += seeds[i] >> 31 ? 1 : -1;
  const int escaped = __syncthreads_count(abs(places[i]) > 50);
  if (threadIdx.x == 0) atomicAdd(count, escaped);
  if (i == 0) *next_count = 0;
}

struct Walk {
  DeviceBuffer<int> places = DeviceBuffer<int>::zeroed(kWalkers);
  DeviceBuffer<unsigned> seeds = DeviceBuffer<unsigned>::zeroed(kWalkers);
  DeviceBuffer<int> counts = DeviceBuffer<int>::zeroed(2 * kBatch);
  std::vector<int> log = std::vector<int>(kSteps);
  Stream stream;

  int* count_of(int step) const { return counts.data() + step % (2 * kBatch); }

  void take(int step, cudaStream_t in) const {
    walk<<<kWalkers / 256, 256, 0, in>>>(places.data(), seeds.data(), count_of(step),
                                         count_of(step + 1));
  }

  void read(int first_step, int steps) {
    stratbench::copy_async(&log[first_step], count_of(first_step), steps, stream);
    stratbench::wait(stream);
  }

  Outcome outcome(double microseconds) const {
    return {std::accumulate(log.begin(), log.end(), 0.0), kSteps, microseconds};
  }
};

Outcome slow() {
  Walk job;
  const Stopwatch watch;
  for (int step = 0; step < kSteps; ++step) {
    job.take(step, job.stream);
    job.read(step, 1);
  }
  return job.outcome(watch.microseconds());
}

// No step needs the host, so the counts can wait on the device until there are 16.
Outcome check_every() {
  Walk job;
  const Stopwatch watch;
  for (int first = 0; first < kSteps; first += kBatch) {
    for (int step = first; step < first + kBatch; ++step) job.take(step, job.stream);
    job.read(first, kBatch);
  }
  return job.outcome(watch.microseconds());
}

// A graph's arguments are fixed, so each half of the counts gets a graph of its own.
Outcome check_every_and_graph() {
  Walk job;
  const auto batch_from = [&](int first) {
    return Graph::capture([&](cudaStream_t stream) {
      for (int step = first; step < first + kBatch; ++step) job.take(step, stream);
    });
  };
  const Graph halves[] = {batch_from(0), batch_from(kBatch)};
  const Stopwatch watch;
  for (int first = 0; first < kSteps; first += kBatch) {
    halves[first / kBatch % 2].launch(job.stream);
    job.read(first, kBatch);
  }
  return job.outcome(watch.microseconds());
}

int main(int argc, char** argv) {
  return run_form(
      argc, argv,
      {{"slow", slow}, {"check_every", check_every}, {"check_every+graph", check_every_and_graph}});
}
