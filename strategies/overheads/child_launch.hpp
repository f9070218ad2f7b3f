// A launch from a kernel (dynamic parallelism): a parent thread launches children in turn.
//
// The kernels are in child_launch.cu, which is compiled as relocatable device code and linked
// apart.
#pragma once

#include <stratbench/core/strategy.hpp>
#include <stratbench/overheads/tallied.hpp>

namespace stratbench::overheads {

struct ChildLaunch : Tallied<256> {
  static constexpr Info info{"child_launch", "A kernel launched by a kernel, behind others",
                             needs::dynamic_parallelism};

  explicit ChildLaunch(const Job& /*job*/) {}

  void run(cudaStream_t stream);
};

}  // namespace stratbench::overheads
