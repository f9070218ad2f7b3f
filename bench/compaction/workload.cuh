// Owns the output of a compaction, and checks it against a source that knows the right records:
//
//   using Problem = ...;
//   Problem view(Side);
//   size_t items() const;  double input_bytes() const;  void add_flops(Work&) const;
//   int count(item) const;
//   bool matches(item, slot, const Record&) const;
//   std::vector<double> numbers(const Record&) const;      for `solve`
//   bool has_exactly(const Record*, count) const;          in any order; only if they have no tags
#pragma once

#include <stratbench/bench/check/fingerprint.hpp>
#include <stratbench/bench/compaction/dense_check.cuh>
#include <stratbench/bench/harness/mirrored.hpp>
#include <stratbench/bench/harness/race.cuh>
#include <stratbench/compaction/padded.cuh>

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
  using Entry = EntryOf<Problem>;
  static constexpr size_t kGuardEntries = 64;

 public:
  template <class... Arguments>
  explicit Workload(const bench::Point& point, const Arguments&... arguments)
      : source_(point, arguments...),
        target_(point.is("target", "host") ? Target::host : Target::device) {}

  Job<Problem> job(const Info& strategy) {
    // A library's filter is quickest when the output has room for the whole input.
    const size_t capacity = kIsFilter<Problem> ? source_.items() : expected_;
    const size_t room = capacity + kGuardEntries;
    if (strategy.on_cpu()) {
      if (target_ == Target::host) pageable_.resize(room);
    } else if (target_ == Target::host) {
      if (pinned_.data() == nullptr) pinned_ = PinnedBuffer<Entry>(room);
    } else if (device_.data() == nullptr) {
      device_ = DeviceBuffer<Entry>(room);
    }
    return {source_.view(bench::side_of(strategy)), target_, {output_of(strategy), capacity}};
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
      poison_array(output_of(Strategy::info), expected_ + kGuardEntries);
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
      if ((Strategy::info.gives_up & gives_up::order) == 0) {
        dense_.in_order(entries);
      } else {
        dense_.in_any_order(entries);
      }
      const auto* const guard = reinterpret_cast<const uint8_t*>(entries + expected_);
      for (size_t byte = 0; byte < kGuardEntries * sizeof(Entry); ++byte) {
        bench::expect_equal(+guard[byte], bench::kPoison, "memory past the output");
      }
    }
  }

  /// Most strategies that keep the order give the very same bytes.
  template <class Strategy>
  std::optional<uint64_t> fingerprint_of_answer(Strategy& strategy) {
    const bench::Side side = target_ == Target::host ? bench::Side::host : bench::Side::device;
    if constexpr (kPadded<Strategy>) {
      const PaddedView<Problem> padded = strategy.output();
      return bench::checking::Region(side,
                                     {span_of(padded.records, source_.items() * Problem::kMost),
                                      span_of(padded.counts, source_.items())})
          .fingerprint();
    } else {
      if (found_ != expected_ || (Strategy::info.gives_up & gives_up::order) != 0)
        return std::nullopt;
      return bench::checking::Region(
                 side, {span_of(output_of(Strategy::info), expected_ + kGuardEntries)})
          .fingerprint();
    }
  }

  template <class Strategy>
  bench::Counters counters(Strategy&) {
    return {{"records", expected_}, {"output_bytes", expected_ * sizeof(Entry)}};
  }

  template <class Strategy>
  void solve(Strategy& strategy, cudaStream_t stream) {
    poison(strategy);
    run(strategy, stream);
    check(strategy);
    std::fputs(kIsTagged<Problem> ? "item," : "", stdout);
    const size_t values = source_.numbers(Record{}).size();
    for (size_t i = 0; i < values; ++i) std::printf(i == 0 ? "value%zu" : ",value%zu", i);
    std::puts("");
    if constexpr (kPadded<Strategy>) {
      const PaddedView<Problem> padded = fetch_padded(strategy.output());
      for (size_t place = 0; place < source_.items() * Problem::kMost; ++place) {
        const size_t item = place / Problem::kMost;
        if (place % Problem::kMost >= padded.counts[item]) continue;
        print(OutputOf<Problem>::entry(item, padded.records[place]));
      }
    } else {
      const Entry* const entries = fetch_dense(Strategy::info);
      for (size_t i = 0; i < found_; ++i) print(entries[i]);
    }
  }

 protected:
  template <class Strategy>
  static constexpr bool kPadded = (Strategy::info.gives_up & gives_up::dense_output) != 0;

  Entry* output_of(const Info& strategy) {
    if (target_ == Target::device) return device_.data();
    return strategy.on_cpu() ? pageable_.data() : pinned_.data();
  }

  template <class T>
  void poison_array(T* data, size_t count) const {
    if (target_ == Target::host) return bench::poison_host(data, count * sizeof(T));
    STRATBENCH_CHECK(cudaMemset(data, bench::kPoison, count * sizeof(T)));
    wait(nullptr);
  }

  const Entry* fetch_dense(const Info& strategy) {
    if (target_ == Target::host) return output_of(strategy);
    return records_read_back().of(device_.data(), expected_ + kGuardEntries);
  }

  PaddedView<Problem> fetch_padded(const PaddedView<Problem>& padded) {
    if (target_ == Target::host) return padded;
    static ReadBack counts_read_back;
    return {records_read_back().of(padded.records, source_.items() * Problem::kMost),
            counts_read_back.of(padded.counts, source_.items())};
  }

  template <class T>
  static bench::checking::Span span_of(const T* first, size_t count) {
    return {reinterpret_cast<const char*>(first), count * sizeof(T)};
  }

  void check_padded(const PaddedView<Problem>& padded) const {
    bench::parallel_for(source_.items(), kCheckGrain, [&](size_t item) {
      bench::expect_equal(+padded.counts[item], source_.count(item), "the count of item ", item);
      for (int slot = 0; slot < source_.count(item); ++slot) {
        if (source_.matches(item, slot, padded.records[item * Problem::kMost + slot])) continue;
        throw bench::WrongAnswer(bench::text("record ", slot, " of item ", item, " is wrong"));
      }
    });
  }

  void print(const Tagged<Record>& entry) const {
    std::printf("%zu,", static_cast<size_t>(entry.item));
    print(entry.record);
  }

  void print(const Record& record) const {
    const char* separator = "";
    for (const double number : source_.numbers(record)) {
      std::printf("%s%.15g", std::exchange(separator, ","), number);
    }
    std::puts("");
  }

  Source source_;
  Target target_;
  DenseCheck<Source> dense_{source_};
  uint64_t expected_ = dense_.expected();
  uint64_t found_ = 0;
  std::vector<Entry> pageable_;
  PinnedBuffer<Entry> pinned_;
  DeviceBuffer<Entry> device_;
};

}  // namespace stratbench::compaction
