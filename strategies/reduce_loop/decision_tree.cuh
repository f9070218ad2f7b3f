// The states that the next few two-way decisions can reach. They form a binary tree, numbered from
// 1, in which node n has the children 2n and 2n + 1.
#pragma once

#include <stratbench/reduce_loop/problem.cuh>

namespace stratbench::reduce_loop {

/// The state from which `node` sums, or the state that ended the loop on the way there.
template <class Problem>
__device__ StateOf<Problem> state_at_node(const Problem& problem, StateOf<Problem> state,
                                          int node) {
  for (int level = 30 - __clz(node); level >= 0 && !problem.done(state); --level) {
    state = problem.advance(state, (node >> level & 1) != 0);
  }
  return state;
}

/// The state that the plain loop has `depth` passes later. `sums[n]` is the sum at node n.
template <class Problem>
__device__ StateOf<Problem> walk_down(const Problem& problem, StateOf<Problem> state,
                                      const SumOf<Problem>* sums, int depth) {
  for (int node = 1; node < 1 << depth && !problem.done(state);) {
    const bool outcome = problem.decide(state, sums[node]);
    state = problem.advance(state, outcome);
    node = 2 * node + outcome;
  }
  return state;
}

}  // namespace stratbench::reduce_loop
