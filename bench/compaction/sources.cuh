// The inputs of the two producers, and the records that they must give.
#pragma once

#include <stratbench/bench/compaction/pattern.cuh>
#include <stratbench/bench/compaction/then_read.cuh>
#include <stratbench/bench/compaction/torus_problem.cuh>

namespace stratbench::torus {

template <class Real, int Width>
class CountedSource {
 public:
  using Problem = Counted<Real, Width>;
  using Record = typename Problem::Record;

  explicit CountedSource(const bench::Point& point) : counts_(planted_counts(point)) {}

  Problem view(bench::Side side) { return {counts_.on(side), items()}; }
  size_t items() const { return counts_.size(); }
  double input_bytes() const { return static_cast<double>(items()); }
  void add_flops(bench::Work&) const {}
  int count(size_t item) const { return counts_[item]; }

  bool matches(size_t item, int slot, const Record& found) const {
    const Record expected = Problem::made_up(item, slot);
    return std::equal(found.values, found.values + Width, expected.values);
  }

  std::vector<double> numbers(const Record& hit) const { return {hit.values, hit.values + Width}; }

 private:
  bench::Mirrored<uint8_t> counts_;
};

template <class Real, int Width>
class RaySource : public CountedSource<Real, Width> {
 public:
  using Problem = Intersections<Real, Width>;

  explicit RaySource(const bench::Point& point)
      : CountedSource<Real, Width>(point), rays_(this->items()) {
    bench::parallel_for(rays_.size(), 1 << 16, [&](size_t item) {
      const PlantedRay& ray = planted_ray(item, this->count(item));
      std::copy(ray.origin.begin(), ray.origin.end(), rays_[item].origin);
      std::copy(ray.direction.begin(), ray.direction.end(), rays_[item].direction);
    });
  }

  Problem view(bench::Side side) { return {rays_.on(side), rays_.size()}; }
  double input_bytes() const { return static_cast<double>(rays_.bytes()); }

  /// Every ray needs its coefficients and one turning point. Hits need more, which is left out.
  void add_flops(bench::Work& work) const {
    (sizeof(Real) == 8 ? work.double_flops : work.float_flops) = 180 * work.units;
  }

  bool matches(size_t item, int slot, const Hit<Real, Width>& found) const {
    constexpr double kTolerance = sizeof(Real) == 8 ? 1e-10 : 2e-3;
    const PlantedRay& ray = planted_ray(item, this->count(item));
    const double distance = ray.distances[slot];
    bool near = std::abs(found.values[0] - distance) <= kTolerance;
    for (int i = 1; i < Width; ++i) {
      const double coordinate = ray.origin[i - 1] + distance * ray.direction[i - 1];
      near &= std::abs(found.values[i] - coordinate) <= kTolerance;
    }
    return near;
  }

 private:
  bench::Mirrored<Ray<Real>> rays_;
};

template <class Source>
void add_source(bench::Study& study, const char* precision, const char* width, const char* solver) {
  bench::race<compaction::ThenRead<Source>>(
      study, compaction::Strategies<typename Source::Problem>{}, [=](const bench::Point& point) {
        return point.is("precision", precision) && point.is("width", width) &&
               point.is("solver", solver);
      });
}

}  // namespace stratbench::torus
