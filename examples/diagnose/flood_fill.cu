// Many short loops of varying length: distances in a maze, a level at a time, from many starts.
#include "forms.cuh"

#include <stratbench/step_loop/ladder.cuh>

constexpr int kSide = 96;
constexpr int kCells = kSide * kSide;
constexpr int kSearches = 100;
constexpr int kFar = 1 << 20;

__global__ void begin_at(int start, int* distances) {
  const int cell = blockIdx.x * blockDim.x + threadIdx.x;
  distances[cell] = distances[kCells + cell] = cell == start ? 0 : kFar;
}

__global__ void look_around(int* distances, int* changed) {
  const int cell = blockIdx.x * blockDim.x + threadIdx.x;
  const int x = cell % kSide;
  const int y = cell / kSide;
  if (x % 4 == 2 && y % 8 != 0) return;
  const auto at = [&](int a, int b) {
    return a < 0 || b < 0 || a == kSide || b == kSide ? kFar : distances[b * kSide + a];
  };
  const int nearest = 1 + min(min(at(x - 1, y), at(x + 1, y)), min(at(x, y - 1), at(x, y + 1)));
  if (nearest >= distances[cell]) return;
  distances[kCells + cell] = nearest;
  *changed = 1;
}

__global__ void adopt(int* distances, int* levels, const int* changed) {
  const int cell = blockIdx.x * blockDim.x + threadIdx.x;
  distances[cell] = distances[kCells + cell];
  if (cell == 0) *levels += *changed;
}

template <class Rung>
Outcome search_all() {
  const DeviceBuffer<int> distances(2 * kCells);
  const DeviceBuffer<int> changed(1);
  const auto levels = DeviceBuffer<int>::zeroed(1);
  const Stream stream;
  const Rung search(stratbench::step_loop::while_set(changed.data()), [&](cudaStream_t in) {
    look_around<<<kCells / 256, 256, 0, in>>>(distances.data(), changed.data());
    adopt<<<kCells / 256, 256, 0, in>>>(distances.data(), levels.data(), changed.data());
  });
  const Stopwatch watch;
  for (int i = 0; i < kSearches; ++i) {
    begin_at<<<kCells / 256, 256, 0, stream>>>(i * 368 % kCells, distances.data());
    search.run(stream);
  }
  const double microseconds = watch.microseconds();
  const int all_levels = levels.to_vector()[0];
  return {1.0 * all_levels, all_levels + kSearches, microseconds};
}

int main(int argc, char** argv) {
  using namespace stratbench::step_loop;
  return run_form(argc, argv,
                  {{"slow", search_all<WaitEach>},
                   {"check_every", search_all<CheckEvery>},
                   {"check_every+graph", search_all<GraphOfSteps>},
                   {"while_graph", search_all<WhileGraph>}});
}
