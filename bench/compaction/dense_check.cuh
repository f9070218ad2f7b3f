// Checks a dense output of the right length against a source that knows the right records.
#pragma once

#include <stratbench/bench/harness/errors.hpp>
#include <stratbench/bench/harness/parallel.hpp>
#include <stratbench/compaction/problem.cuh>

#include <atomic>
#include <utility>
#include <vector>

namespace stratbench::compaction {

inline constexpr size_t kCheckGrain = 1 << 16;

template <class Source>
class DenseCheck {
  using Problem = typename Source::Problem;
  using Record = RecordOf<Problem>;

 public:
  explicit DenseCheck(const Source& source)
      : source_(source), starts_(ceil_div(source.items(), kCheckGrain)) {
    bench::parallel_for(starts_.size(), 1, [&](size_t part) {
      const size_t end = std::min(source.items(), (part + 1) * kCheckGrain);
      uint64_t records = 0;
      for (size_t item = part * kCheckGrain; item < end; ++item) records += source.count(item);
      starts_[part] = records;
    });
    for (uint64_t& start : starts_) start = std::exchange(expected_, expected_ + start);
  }

  [[nodiscard]] uint64_t expected() const { return expected_; }

  void in_order(const EntryOf<Problem>* entries) const {
    bench::parallel_for(starts_.size(), 1, [&](size_t part) {
      const size_t end = std::min(source_.items(), (part + 1) * kCheckGrain);
      uint64_t position = starts_[part];
      for (size_t item = part * kCheckGrain; item < end; ++item) {
        for (int slot = 0; slot < source_.count(item); ++slot, ++position) {
          if (matches(item, slot, entries[position])) continue;
          throw bench::WrongAnswer(bench::text("record ", position, ", of item ", item,
                                               ", is wrong, repeated or out of order"));
        }
      }
    });
  }

  void in_any_order(const Record* records) const {
    if (source_.has_exactly(records, expected_)) return;
    throw bench::WrongAnswer("some record is wrong or repeated");
  }

  /// The count is right, so if every record claims a different expected one, none is missing.
  void in_any_order(const Tagged<Record>* entries) {
    if (claimed_.empty()) claimed_ = decltype(claimed_)(source_.items() * Problem::kMost);
    bench::parallel_for(claimed_.size(), 16 * kCheckGrain, [&](size_t place) {
      claimed_[place].store(false, std::memory_order_relaxed);
    });
    bench::parallel_for(expected_, kCheckGrain, [&](size_t i) {
      const auto& [item, record] = entries[i];
      for (int slot = 0; item < source_.items() && slot < source_.count(item); ++slot) {
        if (source_.matches(item, slot, record) &&
            !claimed_[item * Problem::kMost + slot].exchange(true, std::memory_order_relaxed)) {
          return;
        }
      }
      throw bench::WrongAnswer(
          bench::text("record ", i, ", of item ", item, ", is wrong or repeated"));
    });
  }

 private:
  bool matches(size_t item, int slot, const EntryOf<Problem>& entry) const {
    if constexpr (kIsTagged<Problem>) {
      return entry.item == item && source_.matches(item, slot, entry.record);
    } else {
      return source_.matches(item, slot, entry);
    }
  }

  const Source& source_;
  uint64_t expected_ = 0;
  std::vector<uint64_t> starts_;  ///< Where the records of each kCheckGrain items begin.
  std::vector<std::atomic<bool>> claimed_;
};

}  // namespace stratbench::compaction
