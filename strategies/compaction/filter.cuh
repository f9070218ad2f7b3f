// The commonest compaction, as a ready-made problem: keep the values of an array that pass a test.
// The output holds the bare values.
#pragma once

#include <stratbench/compaction/problem.cuh>

namespace stratbench::compaction {

/// `Test` is a function object that takes a `Value`, on the host and on the device.
template <class Value, class Test>
struct Filter {
  using Record = Value;
  static constexpr int kMost = 1;
  static constexpr bool kTagged = false;

  const Value* array;
  size_t items;
  Test test;

  size_t size() const { return items; }
  const Value* values() const { return array; }
  __host__ __device__ bool keeps(const Value& value) const { return test(value); }

  __host__ __device__ void produce(size_t item, Found<Value, kMost>& found) const {
    const Value value = array[item];
    if (keeps(value)) found.add(value);
  }
};

}  // namespace stratbench::compaction
