// Shipping a winner: one header, and neither the harness nor Google Benchmark.
//
// It finds by bisection the level at which a million reservoirs hold a given amount of water.
#include <stratbench/reduce_loop/persistent_grid.cuh>

#include <cstdio>
#include <numeric>
#include <vector>

struct WaterLevel {
  struct State {
    double low;
    double high;
  };
  using Sum = double;

  const double* floors;
  size_t count;
  double water;

  size_t size() const { return count; }
  State start() const { return {0, static_cast<double>(count)}; }

  __host__ __device__ Sum term(size_t i, const State& state) const {
    return fmax((state.low + state.high) / 2 - floors[i], 0.0);
  }

  __host__ __device__ State update(State state, Sum held) const {
    const double middle = (state.low + state.high) / 2;
    return held < water ? State{middle, state.high} : State{state.low, middle};
  }

  __host__ __device__ bool done(const State& state) const { return state.high - state.low < 1e-6; }
};

int main() try {
  std::vector<double> floors(1'000'000);
  std::iota(floors.begin(), floors.end(), 0.0);
  const auto on_device = stratbench::DeviceBuffer<double>::copy_of(floors);

  stratbench::reduce_loop::PersistentGrid<WaterLevel> strategy(
      {on_device.data(), on_device.size(), /*water*/ 500'500});
  const stratbench::Stream stream;
  std::printf("level %.3f\n", strategy.run(stream).low);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
