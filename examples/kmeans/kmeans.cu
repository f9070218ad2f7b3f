// reduce_loop on k-means. The sum is wide: a count and eight coordinates for each of 16 centres.
// A point adds into the nine bins of its nearest centre.
#include <stratbench/bench/harness/split_mix.hpp>
#include <stratbench/bench/reduce_loop/own_problem.cuh>

using namespace stratbench;
using namespace stratbench::bench;

constexpr int kCentres = 16;
constexpr int kDimensions = 8;
constexpr int kPasses = 10;

struct KMeans {
  struct State {
    double centres[kDimensions][kCentres];  ///< In this order, a CPU vectorises over the centres.
    int passes;
  };
  using Sum = reduce_loop::Bins<double, kCentres*(kDimensions + 1)>;

  const double* coordinates;  ///< An array for each dimension, so that a warp's loads coalesce.
  size_t points;

  size_t size() const { return points; }

  State start() const {
    State state{};
    SplitMix random(2);
    for (auto& row : state.centres) {
      for (double& coordinate : row) coordinate = random.uniform();
    }
    return state;
  }

  __host__ __device__ void add_term(size_t i, const State& state, Sum::Adder add) const {
    double point[kDimensions];
    for (int d = 0; d < kDimensions; ++d) point[d] = coordinates[d * points + i];
    double squares[kCentres] = {};
    for (int d = 0; d < kDimensions; ++d) {
      for (int centre = 0; centre < kCentres; ++centre) {
        const double apart = point[d] - state.centres[d][centre];
        squares[centre] += apart * apart;
      }
    }
    int nearest = 0;
    double least = squares[0];
    for (int centre = 1; centre < kCentres; ++centre) {
      nearest = squares[centre] < least ? centre : nearest;
      least = squares[centre] < least ? squares[centre] : least;
    }
    add(nearest, 1);
    for (int d = 0; d < kDimensions; ++d) add((d + 1) * kCentres + nearest, point[d]);
  }

  State update(State state, const Sum& sum) const {
    for (int centre = 0; centre < kCentres; ++centre) {
      for (int d = 0; d < kDimensions && sum[centre] > 0; ++d) {
        state.centres[d][centre] = sum[(d + 1) * kCentres + centre] / sum[centre];
      }
    }
    ++state.passes;
    return state;
  }

  bool done(const State& state) const { return state.passes == kPasses; }
};

KMeans make_problem(const Point& point, Arrays& arrays) {
  std::vector<double> coordinates(kDimensions * point.count("points"));
  SplitMix random(1);
  for (double& value : coordinates) value = random.uniform();
  return {arrays.input(std::move(coordinates)), point.count("points")};
}

std::vector<double> answer(const KMeans::State& state) {
  std::vector<double> numbers;
  for (const auto& row : state.centres) numbers.insert(numbers.end(), row, row + kCentres);
  return numbers;
}

int main(int argc, char** argv) {
  Study study = reduce_loop::pattern_study("kmeans");
  study.axes = {Axis::count("points", "Points to cluster, in ten passes", 1e4, 1, 1e8)};
  study.standard = {"points=100,1e4,1e6"};
  reduce_loop::race_problem(study, make_problem, answer);
  return run_study(study, argc, argv);
}
