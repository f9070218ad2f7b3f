// The job of compaction: each item finds a few records or none, and only the real ones are wanted.
//
// A problem is a trivially copyable view of arrays:
//
//   using Record = ...;                    any trivially copyable type
//   static constexpr int kMost = 4;        the most records that one item finds
//   size_t size() const;
//   __host__ __device__ void produce(size_t item, Found<Record, kMost>&) const;
//
// `produce` calls `add` for each record. It may run more than once for an item, so it must not
// write. A problem may opt in to more:
//
//   static constexpr bool kTagged = false;   the output holds bare records, with no item numbers
//   const Record* values() const             with `keeps`, says that the job is to keep some of
//   bool keeps(const Record&) const          this array, so that a library can read it directly
//
// filter.cuh has a problem with all three. A strategy's `run(stream)` returns the number of
// records, which are then in the job's output. It throws OutputTooSmall or TooManyRecords rather
// than lose any.
//
// `enqueue(stream)` returns where on the device that number will be. It needs a device target or a
// mapped_* strategy. Afterwards, compare the number with the capacity, and call
// `throw_if_dropped()`.
//
// A strategy serves one thread and one stream at a time, on the device that it was constructed on.
#pragma once

#include <stratbench/core/device.cuh>
#include <stratbench/core/members.hpp>
#include <stratbench/core/strategy.hpp>

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>

namespace stratbench::compaction {

/// One item's records. They are reached only by indices that are known when compiling, because a
/// single run-time index would move them all from registers to local memory.
template <class Record, int Most>
class Found {
 public:
  /// A record beyond the most is dropped, and the strategy reports that.
  __host__ __device__ void add(const Record& record) {
    for (int slot = 0; slot < Most; ++slot) {
      if (slot == added_) records_[slot] = record;
    }
    ++added_;
  }

  [[nodiscard]] __host__ __device__ int count() const { return added_ < Most ? added_ : Most; }
  [[nodiscard]] __host__ __device__ bool dropped_some() const { return added_ > Most; }
  __host__ __device__ const Record& operator[](int slot) const { return records_[slot]; }

 private:
  Record records_[Most] = {};
  int added_ = 0;
};

/// A record and the item that found it. Where its size allows, it moves as 16-byte words.
template <class Record>
struct alignas(std::max<size_t>(alignof(Record), (sizeof(Record) + 7) / 8 % 2 == 1 ? 16 : 8))
    Tagged {
  uint64_t item;
  Record record;
};

template <class Problem>
using RecordOf = typename Problem::Record;
template <class Problem>
using FoundOf = Found<RecordOf<Problem>, Problem::kMost>;
template <class Problem>
using TaggedOf = Tagged<RecordOf<Problem>>;

namespace detail {
template <class P>
using Most = decltype(int{P::kMost});
template <class P>
using Produce = decltype(std::declval<const P&>().produce(size_t{}, std::declval<FoundOf<P>&>()));
template <class P>
using Untagged = std::enable_if_t<!P::kTagged>;
template <class P>
using Keeps = decltype(std::declval<const P&>().keeps(*std::declval<const P&>().values()));
}  // namespace detail

template <class Problem>
inline constexpr bool kIsTagged = !kCompiles<detail::Untagged, Problem>;
template <class Problem>
inline constexpr bool kIsFilter = kCompiles<detail::Keeps, Problem> && !kIsTagged<Problem>;

/// Whether the problem has every member. If not, the compiler names the first that it lacks.
template <class P>
constexpr bool is_complete() {
  if constexpr (!kCompiles<RecordOf, P>) {
    static_assert(kNever<P>, "the problem lacks the type Record");
  } else if constexpr (!kCompiles<detail::Most, P>) {
    static_assert(kNever<P>, "the problem lacks: static constexpr int kMost");
  } else if constexpr (!kCompiles<member::Size, P>) {
    static_assert(kNever<P>, "the problem lacks: size_t size() const");
  } else if constexpr (!kCompiles<detail::Produce, P>) {
    static_assert(kNever<P>,
                  "the problem lacks: void produce(size_t, Found<Record, kMost>&) const");
  } else {
    return member::suits_a_kernel<P, RecordOf<P>>();
  }
  return false;
}

/// An item at or past `end` finds nothing.
template <class Problem>
__host__ __device__ FoundOf<Problem> found_by(const Problem& problem, size_t item, size_t end) {
  FoundOf<Problem> found;
  if (item < end) problem.produce(item, found);
  return found;
}

enum class Target { device, host };

/// Where records go. One that does not fit is counted but not written.
template <class Record, bool WithTags = true>
struct Output {
  using Entry = std::conditional_t<WithTags, Tagged<Record>, Record>;

  Entry* records;
  uint64_t capacity;

  __host__ __device__ static Entry entry([[maybe_unused]] uint64_t item, const Record& record) {
    if constexpr (WithTags) {
      return {item, record};
    } else {
      return record;
    }
  }

  __host__ __device__ void put(uint64_t position, const Entry& found) const {
    if (position < capacity) records[position] = found;
  }

  __host__ __device__ void put(uint64_t position, uint64_t item, const Record& record) const {
    put(position, entry(item, record));
  }

  template <int Most>
  __host__ __device__ void put_all(uint64_t first, uint64_t item,
                                   const Found<Record, Most>& found) const {
    for (int slot = 0; slot < Most; ++slot) {
      if (slot < found.count()) put(first + slot, item, found[slot]);
    }
  }
};

template <class Problem>
using OutputOf = Output<RecordOf<Problem>, kIsTagged<Problem>>;
/// What the output holds for each record.
template <class Problem>
using EntryOf = typename OutputOf<Problem>::Entry;

class OutputTooSmall : public std::length_error {
 public:
  OutputTooSmall(uint64_t needed_records, uint64_t capacity)
      : std::length_error("the output needs room for " + std::to_string(needed_records) +
                          " records, and has " + std::to_string(capacity)),
        needed(needed_records) {}

  uint64_t needed;
};

class TooManyRecords : public std::length_error {
 public:
  TooManyRecords(uint64_t guilty_item, int most)
      : std::length_error("item " + std::to_string(guilty_item) +
                          " finds more than kMost = " + std::to_string(most) + " records"),
        item(guilty_item) {}

  uint64_t item;
};

template <class Problem>
struct Job {
  Problem problem;
  Target target;
  OutputOf<Problem> output;  ///< For the host, pinned memory, unless the strategy is a CPU's.

  [[nodiscard]] uint64_t checked(uint64_t count) const {
    if (count > output.capacity) throw OutputTooSmall(count, output.capacity);
    return count;
  }

  /// The target stays as it is.
  void rebind(const Job& other) {
    require_same_sizes(output.capacity == other.output.capacity);
    member::replace(problem, other.problem);
    output = other.output;
  }
};

}  // namespace stratbench::compaction
