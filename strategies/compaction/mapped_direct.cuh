// mapped_direct: block_atomic's kernel writes straight into the host's pinned buffer.
//
// The counter stays in device memory; only the records cross the link, while other blocks still
// solve. There is no copy to size, so there is one wait instead of two.
//
// It pays for a host target from about 100,000 items up, if order does not matter.
#pragma once

#include <stratbench/compaction/block_atomic.cuh>

namespace stratbench::compaction {

template <class Problem>
struct MappedDirect : BlockAtomic<Problem> {
  static constexpr Info info{"mapped_direct", "Compacting straight into mapped memory",
                             needs::nothing, gives_up::order, kTileKnob};

  // To a kernel, mapped memory is a device target like any other.
  explicit MappedDirect(const Job<Problem>& job, int block = info.knob.preset)
      : BlockAtomic<Problem>({job.problem, Target::device, job.output}, block) {
    if (job.target == Target::device) throw Unsupported("its output is on the host");
  }
};

}  // namespace stratbench::compaction
