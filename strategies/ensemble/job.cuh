// The job of ensemble: many independent problems of reduce_loop, which may differ in their sizes
// and in the passes that they need. No problem may write an array that another one uses.
//
// A strategy's `run(stream)` returns the last state of each, in host memory that is the strategy's
// until its next run. Those that hold each loop in a kernel also have `enqueue(stream)`, which
// returns where on the device the states will be. Every `size` and `start` is called when the
// strategy is constructed or rebound.
//
// A strategy serves one thread and one stream at a time, on the device that it was constructed on.
#pragma once

#include <stratbench/reduce_loop/problem.cuh>

#include <algorithm>
#include <vector>

namespace stratbench::ensemble {

using reduce_loop::StateOf;
using reduce_loop::SumOf;

template <class Problem>
using Job = std::vector<Problem>;

template <class Problem>
size_t largest_size(const Job<Problem>& job) {
  size_t largest = 0;
  for (const Problem& problem : job) largest = std::max<size_t>(largest, problem.size());
  return largest;
}

/// For `rebind`. It moves a copy in, since a problem that holds a lambda cannot be assigned.
template <class Problem>
void replace(Job<Problem>& held, const Job<Problem>& job) {
  const auto same_size = [](const Problem& a, const Problem& b) { return a.size() == b.size(); };
  require_same_sizes(std::equal(held.begin(), held.end(), job.begin(), job.end(), same_size));
  held = Job<Problem>(job);
}

}  // namespace stratbench::ensemble
