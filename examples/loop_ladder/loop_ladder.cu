// Who should drive an existing loop of several kernels? The step is a Jacobi sweep for an implicit
// diffusion step on a ring, and it repeats until no cell moves by more than a threshold.
//   stratbench run loop_ladder.cu
#include <stratbench/race.cuh>

constexpr float kCoupling = 10;
constexpr float kThreshold = 1e-5F;

struct Solver {
  size_t n;
  const float* source;
  float* now;
  float* next;
  int* has_moved;
  int* sweeps;
  int* done;
};

// Two rungs of the ladder queue steps before they know of the end, so each kernel asks first.

__global__ void sweep(Solver s) {
  const size_t i = blockIdx.x * size_t{blockDim.x} + threadIdx.x;
  if (*s.done || i >= s.n) return;
  const float neighbours = s.now[i == 0 ? s.n - 1 : i - 1] + s.now[i + 1 == s.n ? 0 : i + 1];
  s.next[i] = (s.source[i] + kCoupling * neighbours) / (1 + 2 * kCoupling);
}

__global__ void accept(Solver s) {
  if (*s.done) return;
  const size_t i = blockIdx.x * size_t{blockDim.x} + threadIdx.x;
  const bool moves = i < s.n && fabsf(s.next[i] - s.now[i]) > kThreshold;
  if (i < s.n) s.now[i] = s.next[i];
  if (__syncthreads_or(moves) && threadIdx.x == 0) *s.has_moved = 1;
}

__global__ void decide(Solver s) {
  if (*s.done) return;
  ++*s.sweeps;
  *s.done = !*s.has_moved;
  *s.has_moved = 0;
}

int main(int argc, char** argv) {
  stratbench::Race race("loop_ladder", "Who should drive a loop of three kernels?");
  race.axis("n", {1e3, 1e5, 4e6});
  return race.run(argc, argv, [](stratbench::Setup& at) {
    const size_t n = at.count("n");
    const Solver solver{n,
                        at.input(stratbench::random_floats(n)),
                        at.output<float>(n, "now"),
                        at.scratch<float>(n),
                        at.scratch(std::vector{0}),
                        at.output<int>(1, "sweeps"),
                        at.scratch(std::vector{0})};
    const unsigned blocks = (n + 255) / 256;
    at.loop(solver.done, [=](cudaStream_t stream) {
      sweep<<<blocks, 256, 0, stream>>>(solver);
      accept<<<blocks, 256, 0, stream>>>(solver);
      decide<<<1, 1, 0, stream>>>(solver);
    });
  });
}
