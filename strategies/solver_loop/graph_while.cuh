// graph_while: the phases of one pass are the body of a graph's WHILE node.
//
// The host launches once and no pass is wasted, but each trip round the node costs several times
// what a plain node does.
//
// It pays when the solve is part of a larger graph, or the host has other work meanwhile.
#pragma once

#include <stratbench/reduce_loop/graph_while.cuh>
#include <stratbench/solver_loop/phased.cuh>

namespace stratbench::solver_loop {

template <class Problem>
struct GraphWhile : reduce_loop::GraphWhile<Phased<Problem>> {
  using Base = reduce_loop::GraphWhile<Phased<Problem>>;
  using Base::Base;
  static constexpr Info info =
      renamed(Base::info, "graph_while", "A graph whose WHILE node repeats the phases");
};

}  // namespace stratbench::solver_loop
