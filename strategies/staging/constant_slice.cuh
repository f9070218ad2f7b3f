// A device has one constant table, which all objects of `Constant` have to share.
//
// Each gets a slice of its own while there is room. After that, slices overlap and jobs take turns.
// A graph cannot be made to wait for its turn, so a captured job's slice must overlap no other.
#pragma once

#include <stratbench/core/device.cuh>
#include <stratbench/core/graph.hpp>

#include <algorithm>
#include <cstdint>
#include <list>
#include <map>
#include <memory>
#include <mutex>

namespace stratbench::staging {

inline constexpr uint32_t kConstantEntries = 16384;

class ConstantSlice {
 public:
  explicit ConstantSlice(size_t entries) {
    if (entries > kConstantEntries) {
      throw TooLarge("constant memory holds 64 KiB", entries, kConstantEntries);
    }
    const std::scoped_lock lock(mutex_);
    std::weak_ptr<Table>& known = tables_[current_device()];
    if (!(table_ = known.lock())) known = table_ = std::make_shared<Table>();

    Slice mine{0, static_cast<uint32_t>(entries)};
    for (const Slice& other : table_->slices) {
      const Slice after{other.first + other.entries, mine.entries};
      const bool fits = after.first + after.entries <= kConstantEntries;
      if (table_->overlaps(mine) && fits && !table_->overlaps(after)) mine = after;
    }
    if (table_->overlaps(mine, true)) throw Unsupported(kFull);
    slice_ = {&table_->slices.emplace_back(mine), [table = table_](const Slice* done) {
                const std::scoped_lock releasing(mutex_);
                table->slices.remove_if([&](const Slice& each) { return &each == done; });
              }};
  }

  [[nodiscard]] uint32_t first() const { return slice_->first; }

  /// Calls `enqueue()`, whose work in `stream` then has the slice to itself.
  template <class Enqueue>
  void use(cudaStream_t stream, Enqueue enqueue) const {
    const std::scoped_lock lock(mutex_);
    if (is_capturing(stream)) {
      if (table_->overlaps(*slice_)) throw Unsupported(kFull);
      slice_->is_captured = true;
      enqueue();
    } else {
      table_->last_job_ended.make_stream_wait(stream);
      enqueue();
      table_->last_job_ended.record(stream);
    }
  }

 private:
  static constexpr const char* kFull =
      "a captured job needs its own part of constant memory, which is full";

  struct Slice {
    uint32_t first;
    uint32_t entries;
    bool is_captured = false;
  };

  struct Table {
    std::list<Slice> slices;
    Event last_job_ended;

    [[nodiscard]] bool overlaps(const Slice& slice, bool only_captured = false) const {
      return std::any_of(slices.begin(), slices.end(), [&](const Slice& other) {
        return &other != &slice && (other.is_captured || !only_captured) &&
               other.first < slice.first + slice.entries &&
               slice.first < other.first + other.entries;
      });
    }
  };

  static inline std::mutex mutex_;
  static inline std::map<int, std::weak_ptr<Table>> tables_;

  std::shared_ptr<Table> table_;
  std::shared_ptr<Slice> slice_;
};

}  // namespace stratbench::staging
