// global_graph: the launches of `global`, captured once as a graph.
//
// A short kernel ends before the host can queue the next. A graph removes that wait, so what is
// left can be compared with shared_graph to see what the table's place is worth.
//
// It pays over `global` whenever a launch takes only a few microseconds.
#pragma once

#include <stratbench/core/graph_of.hpp>
#include <stratbench/staging/global.cuh>

namespace stratbench::staging {

class GlobalGraph : public GraphOf<Global, Job> {
 public:
  static constexpr Info info =
      as_rival({"global_graph", "Global memory, with the launches in a graph"});

  using GraphOf::GraphOf;
};

}  // namespace stratbench::staging
