// Random 32-bit integers, of which those below a limit are kept.
#pragma once

#include <stratbench/bench/compaction/workload.cuh>
#include <stratbench/bench/harness/split_mix.hpp>
#include <stratbench/compaction/filter.cuh>

#include <atomic>

namespace stratbench::compaction {

struct Below {
  uint32_t limit;

  __host__ __device__ bool operator()(uint32_t value) const { return value < limit; }
};

class FilterSource {
 public:
  using Problem = Filter<uint32_t, Below>;

  /// Values have 31 bits, so that a limit can keep them all, and poison is never one of them.
  explicit FilterSource(const bench::Point& point)
      : values_(point.count("items")), limit_(point.number("density") * 0x1p31) {
    const uint64_t seed = point.seed(3);
    bench::parallel_for(items(), kCheckGrain, [&](size_t item) {
      values_[item] = bench::SplitMix::at(seed, item) >> 33U;
    });
    expected_ = fingerprint(&values_[0], items(), limit_);
  }

  Problem view(bench::Side side) { return {values_.on(side), items(), {limit_}}; }
  size_t items() const { return values_.size(); }
  double input_bytes() const { return static_cast<double>(values_.bytes()); }
  void add_flops(bench::Work&) const {}
  int count(size_t item) const { return values_[item] < limit_; }
  bool matches(size_t item, int, uint32_t found) const { return found == values_[item]; }
  std::vector<double> numbers(uint32_t value) const { return {static_cast<double>(value)}; }

  bool has_exactly(const uint32_t* found, size_t count) const {
    return fingerprint(found, count, limit_) == expected_;
  }

 private:
  /// The sum of 64-bit hashes of the values below the limit, which their order does not change.
  static uint64_t fingerprint(const uint32_t* values, size_t count, uint32_t limit) {
    std::atomic<uint64_t> total{0};
    bench::parallel_for(ceil_div(count, kCheckGrain), 1, [&](size_t part) {
      uint64_t sum = 0;
      for (size_t i = part * kCheckGrain; i < std::min(count, (part + 1) * kCheckGrain); ++i) {
        sum += (values[i] < limit) * bench::SplitMix::at(4, values[i]);
      }
      total += sum;
    });
    return total;
  }

  bench::Mirrored<uint32_t> values_;
  uint32_t limit_;
  uint64_t expected_ = 0;
};

}  // namespace stratbench::compaction
