// A variant that has a CUDA runtime and an allocator of its own, as Python's frameworks do.
//
// The linker's hooks see none of its calls, and a graph of ours would not keep its memory alive. So
// it is asked to do these things itself.
#pragma once

#include <stratbench/bench/race/variant.hpp>

namespace stratbench::bench {

class OwnRuntime {
 public:
  struct Captured {
    Variant::Enqueue replay;
    /// For a stream that is capturing.
    Variant::Enqueue add_as_node;
  };

  virtual ~OwnRuntime() = default;

  /// Spoils the memory in which its next answer is likely to lie. The GPU is idle afterwards.
  virtual void spoil(int setting, bool as_graph) = 0;
  /// Throws Unsupported unless its graph would have all of its work.
  virtual void expect_whole_capture(int setting) = 0;
  /// It is captured only once for each setting.
  virtual Captured captured(int setting) = 0;
};

}  // namespace stratbench::bench
