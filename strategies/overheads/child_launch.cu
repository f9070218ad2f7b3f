#include <stratbench/core/stream.hpp>
#include <stratbench/overheads/child_launch.hpp>

namespace stratbench::overheads {
namespace {

__global__ void count_child(Tally* tally) { ++*tally; }

// A launch that fails here leaves the tally short.
__global__ void launch_children(Tally* tally, int children) {
  for (int child = 0; child < children; ++child) count_child<<<1, 1>>>(tally);
}

}  // namespace

void ChildLaunch::run(cudaStream_t stream) {
  launch_children<<<1, 1, 0, stream>>>(tally(), kOperations);
  STRATBENCH_CHECK(cudaGetLastError());
  wait(stream);
}

}  // namespace stratbench::overheads
