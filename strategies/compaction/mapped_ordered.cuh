// mapped_ordered: single_pass_ordered's kernel writes straight into the host's pinned buffer.
//
// A tile's records cross the link as soon as it knows their place, while later tiles still solve.
// There is no copy to size, so there is one wait instead of two.
//
// It pays for a host target when order matters.
#pragma once

#include <stratbench/compaction/single_pass_ordered.cuh>

namespace stratbench::compaction {

template <class Problem>
struct MappedOrdered : SinglePassOrdered<Problem> {
  static constexpr Info info{"mapped_ordered", "Compacting in order into mapped memory",
                             needs::nothing, gives_up::nothing, kTileKnob};

  // To a kernel, mapped memory is a device target like any other.
  explicit MappedOrdered(const Job<Problem>& job, int block = info.knob.preset)
      : SinglePassOrdered<Problem>({job.problem, Target::device, job.output}, block) {
    if (job.target == Target::device) throw Unsupported("its output is on the host");
  }
};

}  // namespace stratbench::compaction
