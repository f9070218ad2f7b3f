// Collects the records of a run on the CPU, so that the sink is called once for many of them.
#pragma once

#include <stratbench/event_loop/problem.cuh>

#include <vector>

namespace stratbench::event_loop {

template <class Problem>
class HeldRecords {
 public:
  explicit HeldRecords(const Job<Problem>& job) : job_(job) {}

  void add(const RecordOf<Problem>& record) {
    records_[held_++] = record;
    if (held_ == records_.size()) flush();
  }

  void flush() {
    if (held_ > 0) job_.sink(records_.data(), std::exchange(held_, 0));
  }

 private:
  const Job<Problem>& job_;
  std::vector<RecordOf<Problem>> records_ = std::vector<RecordOf<Problem>>(512);
  size_t held_ = 0;
};

}  // namespace stratbench::event_loop
