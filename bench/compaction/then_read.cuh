// The workload of compaction, followed where the point asks by a kernel that reads every record.
//
// That kernel gives two things their true price: the gaps of padded output, which it has to step
// over, and the number of records, which it is told by the host or finds on the device.
#pragma once

#include <stratbench/bench/compaction/workload.cuh>
#include <stratbench/core/sum.cuh>

namespace stratbench::compaction {

/// What the reading kernel leaves. The hashes are added, so their order does not matter.
struct Reading {
  Count records;
  Count hashes;

  __host__ __device__ Reading operator+(const Reading& other) const {
    return {records + other.records, hashes + other.hashes};
  }
};

template <class Record>
__host__ __device__ Reading reading_of(const Record& record) {
  uint32_t words[sizeof(Record) / sizeof(uint32_t)];
  memcpy(words, &record, sizeof(words));
  Count hash = 0;
  for (const uint32_t word : words) hash = 31 * hash + word;
  return {1, hash};
}

template <class Record>
__host__ __device__ Reading reading_of(const Tagged<Record>& entry) {
  return {1, reading_of(entry.record).hashes + entry.item};
}

__device__ inline void add_to_total(Reading own, Reading* total) {
  __shared__ SharedArray<Reading, kWarp> scratch;
  own = block_sum(own, scratch.data());
  if (threadIdx.x != 0 || own.records == 0) return;
  atomicAdd(&total->records, own.records);
  atomicAdd(&total->hashes, own.hashes);
}

template <class Entry>
__global__ void read_dense(const Entry* __restrict__ entries, Count count,
                           const Count* count_on_device, Reading* total) {
  if (count_on_device != nullptr) count = *count_on_device;
  Reading own{};
#pragma unroll 4
  for (size_t i = grid_thread(); i < count; i += grid_threads()) own = own + reading_of(entries[i]);
  add_to_total(own, total);
}

template <class Problem>
__host__ __device__ Reading reading_of_item(const PaddedView<Problem>& padded, size_t item,
                                            int count) {
  Reading own{};
  for (int slot = 0; slot < count; ++slot) {
    own = own +
          reading_of(OutputOf<Problem>::entry(item, padded.records[item * Problem::kMost + slot]));
  }
  return own;
}

/// A thread loads the counts of several items at once, since one byte in flight would be too few.
template <class Problem>
__global__ void read_padded(PaddedView<Problem> padded, size_t items, Reading* total) {
  constexpr int kInFlight = 8;
  Reading own{};
  for (size_t first = grid_thread(); first < items; first += kInFlight * grid_threads()) {
    int counts[kInFlight];
#pragma unroll
    for (int k = 0; k < kInFlight; ++k) {
      const size_t item = first + k * grid_threads();
      counts[k] = item < items ? padded.counts[item] : 0;
    }
#pragma unroll
    for (int k = 0; k < kInFlight; ++k) {
      own = own + reading_of_item(padded, first + k * grid_threads(), counts[k]);
    }
  }
  add_to_total(own, total);
}

template <class Source>
class ThenRead : public Workload<Source> {
  using Base = Workload<Source>;
  using Problem = typename Source::Problem;
  using Entry = EntryOf<Problem>;
  static constexpr int kBlock = 256;

 public:
  explicit ThenRead(const bench::Point& point)
      : Base(point),
        is_read_(!point.is("reader", "none")),
        count_stays_on_device_(point.is("reader", "count_on_device")) {}

  Job<Problem> job(const Info& strategy) {
    if (is_read_ && !strategy.on_cpu() && total_.data() == nullptr) {
      total_ = DeviceBuffer<Reading>(1);
      most_blocks_ = std::min(resident_blocks(read_dense<Entry>, kBlock),
                              resident_blocks(read_padded<Problem>, kBlock));
    }
    return Base::job(strategy);
  }

  bench::Work least_work() const {
    bench::Work work = Base::least_work();
    work.includes_reading_output = is_read_;
    return work;
  }

  template <class Strategy>
  void reset(Strategy&) {
    if (is_read_) total_.fill_bytes(0);
  }

  template <class Strategy>
  void run(Strategy& strategy, cudaStream_t stream) {
    if (!is_read_) return Base::run(strategy, stream);
    const size_t items = this->source_.items();
    if constexpr (Base::template kPadded<Strategy>) {
      launch(read_padded<Problem>, shape_for(items), stream, strategy.enqueue(stream), items,
             total_.data());
    } else {
      // A strategy with no `enqueue` cannot leave its count on the device, and pays for that.
      const Count* count_on_device = nullptr;
      if constexpr (kCanEnqueue<Strategy>) {
        if (count_stays_on_device_) count_on_device = strategy.enqueue(stream);
      }
      const Count count = count_on_device != nullptr ? items : strategy.run(stream);
      launch(read_dense<Entry>, shape_for(count), stream, this->device_.data(), count,
             count_on_device, total_.data());
    }
    wait(stream);
  }

  template <class Strategy>
  std::optional<uint64_t> fingerprint_of_answer(Strategy& strategy) {
    return is_read_ ? std::nullopt : Base::fingerprint_of_answer(strategy);
  }

  template <class Strategy>
  void check(Strategy& strategy) {
    if (!is_read_) return Base::check(strategy);
    const Reading read = total_.to_vector()[0];
    this->found_ = read.records;
    Base::check(strategy);
    Reading due{};
    if constexpr (Base::template kPadded<Strategy>) {
      const PaddedView<Problem> padded = this->fetch_padded(strategy.output());
      for (size_t item = 0; item < this->source_.items(); ++item) {
        due = due + reading_of_item(padded, item, padded.counts[item]);
      }
    } else {
      const Entry* const entries = this->fetch_dense(Strategy::info);
      for (size_t i = 0; i < read.records; ++i) due = due + reading_of(entries[i]);
    }
    bench::expect_equal(read.hashes, due.hashes, "the hash of what the next kernel read");
  }

 private:
  [[nodiscard]] Shape shape_for(size_t count) const {
    return {std::min(blocks_for(count, kBlock), most_blocks_), kBlock};
  }

  bool is_read_;
  bool count_stays_on_device_;
  DeviceBuffer<Reading> total_;
  int most_blocks_ = 1;
};

}  // namespace stratbench::compaction
