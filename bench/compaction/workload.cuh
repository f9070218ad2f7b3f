// Owns the output of a compaction, and checks it against a source that knows the right records:
//
//   using Problem = ...;
//   Problem view(Side);
//   size_t items() const;  double input_bytes() const;  void add_flops(Work&) const;
//   int count(item) const;
//   bool matches(item, slot, const Record&) const;
//   std::vector<double> numbers(const Record&) const;      for `solve`
#pragma once

#include <stratbench/bench/harness/mirrored.hpp>
#include <stratbench/bench/harness/race.cuh>
#include <stratbench/compaction/padded.cuh>

#include <atomic>
#include <cstdio>

namespace stratbench::compaction {

/// Brings an array to the host, for checking. Pinning is slow, so all points share this room.
class ReadBack {
 public:
  template <class T>
  T* of(const T* on_device, size_t count) {
    if (room_.size() < count * sizeof(T)) room_ = PinnedBuffer<char>(count * sizeof(T));
    STRATBENCH_CHECK(cudaMemcpy(room_.data(), on_device, count * sizeof(T), cudaMemcpyDefault));
    return reinterpret_cast<T*>(room_.data());
  }

 private:
  PinnedBuffer<char> room_;
};

inline ReadBack& records_read_back() {
  static ReadBack shared;
  return shared;
}

template <class Source>
class Workload : public bench::WorkloadDefaults {
  using Problem = typename Source::Problem;
  using Record = RecordOf<Problem>;
  using Entry = TaggedOf<Problem>;
  static constexpr size_t kGrain = 1 << 16;
  static constexpr size_t kGuardEntries = 64;

  template <class Strategy>
  static constexpr bool kPadded = (Strategy::info.gives_up & gives_up::dense_output) != 0;

 public:
  template <class... Arguments>
  explicit Workload(const bench::Point& point, const Arguments&... arguments)
      : source_(point, arguments...),
        target_(point.is("target", "host") ? Target::host : Target::device) {
    for (size_t item = 0; item < source_.items(); ++item) expected_ += source_.count(item);
  }

  Job<Problem> job(const Info& strategy) {
    const size_t room = expected_ + kGuardEntries;
    if (strategy.on_cpu()) {
      if (target_ == Target::host) pageable_.resize(room);
    } else if (target_ == Target::host) {
      if (pinned_.data() == nullptr) pinned_ = PinnedBuffer<Entry>(room);
    } else if (device_.data() == nullptr) {
      device_ = DeviceBuffer<Entry>(room);
    }
    Entry* const output = target_ == Target::device ? device_.data() : on_host(strategy);
    return {source_.view(bench::side_of(strategy)), target_, {output, expected_}};
  }

  bench::Work least_work() const {
    const double output_bytes = static_cast<double>(expected_) * sizeof(Entry);
    bench::Work work;
    work.units = static_cast<double>(source_.items());
    work.resident_bytes = source_.input_bytes() + output_bytes;
    work.device_bytes = source_.input_bytes() + (target_ == Target::device ? output_bytes : 0);
    work.bytes_to_host = target_ == Target::host ? output_bytes : 0;
    source_.add_flops(work);
    return work;
  }

  template <class Strategy>
  void poison(Strategy& strategy) {
    found_ = UINT64_MAX;
    if constexpr (kPadded<Strategy>) {
      poison_array(strategy.output().records, source_.items() * Problem::kMost);
      poison_array(strategy.output().counts, source_.items());
    } else {
      poison_array(target_ == Target::device ? device_.data() : on_host(Strategy::info),
                   expected_ + kGuardEntries);
    }
  }

  template <class Strategy>
  void run(Strategy& strategy, cudaStream_t stream) {
    if constexpr (kPadded<Strategy>) {
      strategy.run(stream);
    } else {
      found_ = strategy.run(stream);
    }
  }

  template <class Strategy>
  void check(Strategy& strategy) {
    if constexpr (kPadded<Strategy>) {
      check_padded(fetch_padded(strategy.output()));
    } else {
      bench::expect_equal(found_, expected_, "the number of records");
      const Entry* const entries = fetch_dense(Strategy::info);
      check_dense(entries, (Strategy::info.gives_up & gives_up::order) == 0);
      for (size_t i = expected_; i < expected_ + kGuardEntries; ++i) {
        bench::expect_equal(entries[i].item, UINT64_MAX, "memory past the output");
      }
    }
  }

  template <class Strategy>
  bench::Counters counters(Strategy&) {
    return {{"records", expected_}, {"output_bytes", expected_ * sizeof(Entry)}};
  }

  template <class Strategy>
  void solve(Strategy& strategy, cudaStream_t stream) {
    run(strategy, stream);
    std::printf("item");
    for (size_t i = 0; i < source_.numbers(Record{}).size(); ++i) std::printf(",value%zu", i);
    std::puts("");
    if constexpr (kPadded<Strategy>) {
      const PaddedView<Problem> padded = fetch_padded(strategy.output());
      for (size_t place = 0; place < source_.items() * Problem::kMost; ++place) {
        const size_t item = place / Problem::kMost;
        if (place % Problem::kMost < padded.counts[item]) print({item, padded.records[place]});
      }
    } else {
      const Entry* const entries = fetch_dense(Strategy::info);
      for (size_t i = 0; i < found_; ++i) print(entries[i]);
    }
  }

 private:
  Entry* on_host(const Info& strategy) {
    return strategy.on_cpu() ? pageable_.data() : pinned_.data();
  }

  template <class T>
  void poison_array(T* data, size_t count) const {
    if (target_ == Target::host) return bench::poison_host(data, count * sizeof(T));
    STRATBENCH_CHECK(cudaMemset(data, bench::kPoison, count * sizeof(T)));
    wait(nullptr);
  }

  const Entry* fetch_dense(const Info& strategy) {
    if (target_ == Target::host) return on_host(strategy);
    return records_read_back().of(device_.data(), device_.size());
  }

  PaddedView<Problem> fetch_padded(const PaddedView<Problem>& padded) {
    if (target_ == Target::host) return padded;
    static ReadBack counts_read_back;
    return {records_read_back().of(padded.records, source_.items() * Problem::kMost),
            counts_read_back.of(padded.counts, source_.items())};
  }

  void check_padded(const PaddedView<Problem>& padded) const {
    bench::parallel_for(source_.items(), kGrain, [&](size_t item) {
      bench::expect_equal(+padded.counts[item], source_.count(item), "the count of item ", item);
      for (int slot = 0; slot < source_.count(item); ++slot) {
        if (source_.matches(item, slot, padded.records[item * Problem::kMost + slot])) continue;
        throw bench::WrongAnswer(bench::text("record ", slot, " of item ", item, " is wrong"));
      }
    });
  }

  /// The count is right, so if every record claims a different expected one, none is missing.
  void check_dense(const Entry* entries, bool ordered) {
    if (!ordered) {
      if (claimed_.empty()) claimed_ = decltype(claimed_)(source_.items() * Problem::kMost);
      bench::parallel_for(claimed_.size(), 16 * kGrain, [&](size_t place) {
        claimed_[place].store(false, std::memory_order_relaxed);
      });
    }
    const auto is_right = [&](size_t i) {
      const auto& [item, record] = entries[i];
      if (item >= source_.items()) return false;
      if (ordered) {
        int slot = 0;
        while (slot < static_cast<int64_t>(i) && slot < Problem::kMost &&
               entries[i - slot - 1].item == item) {
          ++slot;
        }
        return (i == 0 || entries[i - 1].item <= item) && slot < source_.count(item) &&
               source_.matches(item, slot, record);
      }
      for (int slot = 0; slot < source_.count(item); ++slot) {
        if (source_.matches(item, slot, record) &&
            !claimed_[item * Problem::kMost + slot].exchange(true, std::memory_order_relaxed)) {
          return true;
        }
      }
      return false;
    };
    bench::parallel_for(expected_, kGrain, [&](size_t i) {
      if (is_right(i)) return;
      throw bench::WrongAnswer(bench::text("record ", i, ", of item ", entries[i].item,
                                           ", is wrong, repeated or out of order"));
    });
  }

  void print(const Entry& entry) const {
    std::printf("%zu", static_cast<size_t>(entry.item));
    for (const double number : source_.numbers(entry.record)) std::printf(",%.15g", number);
    std::puts("");
  }

  Source source_;
  Target target_;
  uint64_t expected_ = 0;
  uint64_t found_ = 0;
  std::vector<Entry> pageable_;
  PinnedBuffer<Entry> pinned_;
  DeviceBuffer<Entry> device_;
  std::vector<std::atomic<bool>> claimed_;
};

}  // namespace stratbench::compaction
