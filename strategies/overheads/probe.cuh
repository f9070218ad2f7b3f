// What the rows of the price list share. A probe repeats one mechanism, and leaves evidence of it:
//
//   double operations()    how many of `kCounts` one run does
//   void clear()           forgets the evidence
//   Tally evidence()       after one run, equals due() if the work happened
#pragma once

#include <stratbench/core/buffer.hpp>
#include <stratbench/core/device.cuh>
#include <stratbench/core/launch.cuh>
#include <stratbench/core/stream.hpp>
#include <stratbench/overheads/tallied.hpp>

namespace stratbench::overheads {

/// The increment is not atomic, so the count is right only if the launches ran in turn.
template <int = 0>
__global__ void count_launch(Tally* tally) {
  ++*tally;
}

/// A probe whose operations can be launches of that kernel.
template <int Operations>
class Counted : public Tallied<Operations> {
 protected:
  void launch_one(cudaStream_t stream) const { launch(count_launch<>, {}, stream, this->tally()); }
};

}  // namespace stratbench::overheads
