// graph: the work of `streams`, captured once as a graph.
//
// The host pays one launch instead of three calls per chunk. The driver decides what runs side by
// side.
//
// It pays when chunks are so many and small that the host cannot queue them fast enough.
#pragma once

#include <stratbench/core/graph_of.hpp>
#include <stratbench/overlap/streams.cuh>

namespace stratbench::overlap {

class StreamGraph : public GraphOf<Streams, Job> {
 public:
  static constexpr Info info = as_rival({"graph", "A graph of chunks in four streams"});

  using GraphOf::GraphOf;
};

}  // namespace stratbench::overlap
