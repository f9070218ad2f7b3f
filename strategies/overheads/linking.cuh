// What relocatable device code (-rdc) costs: one kernel, which calls a small function in a loop.
//
// It is built three ways. As a whole program, and as relocatable code with the function in the same
// file, the call can be inlined. With the function in another file, it cannot. The two relocatable
// builds are in linking.cu.
#pragma once

#include <stratbench/core/launch.cuh>
#include <stratbench/core/stream.hpp>
#include <stratbench/core/sum.cuh>
#include <stratbench/overheads/tallied.hpp>

namespace stratbench::overheads {

__device__ inline float multiply_add(float value, float one) { return fmaf(value, one, one); }

/// `Build::step` is the function. Each build is a type of its own, so that they share no kernel.
template <class Build>
__global__ void count_calls(float one, int calls, Tally* tally) {
  float value = 0;
#pragma unroll 16
  for (int call = 0; call < calls; ++call) value = Build::step(value, one);
  const Tally count = warp_sum(static_cast<Tally>(value));
  if (lane_id() == 0) atomicAdd(tally, count);
}

class CallsInALoop : public Tallied<1> {
 public:
  explicit CallsInALoop(Job) {}

  [[nodiscard]] Tally due() const { return Tally{kCalls} * shape_.grid * shape_.block; }

 protected:
  template <class Build>
  void run_build(cudaStream_t stream) {
    launch(count_calls<Build>, shape_, stream, 1.0F, kCalls, tally());
    wait(stream);
  }

 private:
  static constexpr int kCalls = 16384;

  Shape shape_{4 * multiprocessors(), 256};
};

struct RelocatableSameFile : CallsInALoop {
  static constexpr Info info{"relocatable_same_file",
                             "That kernel with -rdc, and the function in the same file"};
  using CallsInALoop::CallsInALoop;

  void run(cudaStream_t stream);
};

struct RelocatableOtherFile : CallsInALoop {
  static constexpr Info info{"relocatable_other_file",
                             "That kernel with -rdc, and the function in another file"};
  using CallsInALoop::CallsInALoop;

  void run(cudaStream_t stream);
};

/// It is a template so that linking.cu, which includes this file, does not compile its kernel.
template <int = 0>
struct WholeProgram : CallsInALoop {
  static constexpr Info info{"whole_program", "A kernel that calls a small function, without -rdc"};
  using CallsInALoop::CallsInALoop;

  __device__ static float step(float value, float one) { return multiply_add(value, one); }

  void run(cudaStream_t stream) { run_build<WholeProgram>(stream); }
};

}  // namespace stratbench::overheads
