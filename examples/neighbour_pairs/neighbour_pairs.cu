// compaction on a neighbour-pair filter, with a struct for a record. Particles are sorted along x,
// and each tests the next six for being within a cut-off.
//
// Coordinates are whole numbers, so the CPU and the GPU cannot round a pair to different sides of
// it.
#include <stratbench/bench/compaction/own_problem.cuh>
#include <stratbench/bench/harness/split_mix.hpp>

using namespace stratbench;
using namespace stratbench::bench;

struct NeighbourPairs {
  struct Record {
    uint32_t other;
    float distance;
    int16_t dy;
    int16_t dz;
  };

  static constexpr int kMost = 6;

  const int3* positions;
  size_t count;
  int cutoff;

  size_t size() const { return count; }

  __host__ __device__ void produce(size_t i, compaction::Found<Record, kMost>& found) const {
    for (int ahead = 1; ahead <= kMost && i + ahead < count; ++ahead) {
      const int dx = positions[i + ahead].x - positions[i].x;
      const int dy = positions[i + ahead].y - positions[i].y;
      const int dz = positions[i + ahead].z - positions[i].z;
      const int squared = dx * dx + dy * dy + dz * dz;
      if (squared > cutoff * cutoff) continue;
      found.add({static_cast<uint32_t>(i + ahead), sqrtf(static_cast<float>(squared)),
                 static_cast<int16_t>(dy), static_cast<int16_t>(dz)});
    }
  }
};

NeighbourPairs make_problem(const Point& point, Arrays& arrays) {
  std::vector<int3> positions(point.count("particles"));
  SplitMix random(1);
  const auto below = [&](int bound) { return static_cast<int>(random.below(bound)); };
  int x = 0;
  for (int3& position : positions) position = {x += below(8), below(1000), below(1000)};
  return {arrays.input(positions), positions.size(), static_cast<int>(point.count("cutoff"))};
}

std::vector<double> numbers(const NeighbourPairs::Record& pair) {
  return {static_cast<double>(pair.other), pair.distance, 1.0 * pair.dy, 1.0 * pair.dz};
}

int main(int argc, char** argv) {
  Study study = compaction::pattern_study("neighbour_pairs");
  study.axes = {Axis::count("particles", "Items", 1e6, 1, 1e8),
                Axis::count("cutoff", "In a tube 1000 wide", 100, 0, 2000).in("length")};
  study.standard = {"cutoff=20,100,400"};
  compaction::race_problem(study, make_problem, numbers, Tolerance{1e-12});
  return run_study(study, argc, argv);
}
