// Races in which variants make the slips that users make. SLIPS names the race.
#include <stratbench/race.cuh>

#include <cstdlib>
#include <string>

using stratbench::Setup;

namespace {

constexpr unsigned kSize = 1000;

__global__ void twice(float* y, const float* x, unsigned count, unsigned shift = 0) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) y[i] = 2 * x[(i + shift) % kSize];
}

__global__ void add_to(float* y, const float* x) {
  if (const unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < kSize) y[i] += x[i];
}

__global__ void count_to(int* count, int* done, int last) { *done = ++*count >= last; }

void on_gpu(Setup& at) {
  const float* x = at.input(stratbench::random_floats(kSize));
  float* y = at.output<float>(kSize, "y");
  float* kept = at.scratch<float>(kSize);
  const auto right = [=](cudaStream_t s) { twice<<<4, 256, 0, s>>>(y, x, kSize); };
  at.variant("right", right);
  at.variant("wrong_index", [=](cudaStream_t s) { twice<<<4, 256, 0, s>>>(y, x, kSize, 1); });
  at.variant("unwritten_tail",
             [=](cudaStream_t s) { twice<<<kSize / 256, 256, 0, s>>>(y, x, kSize); });
  at.variant("past_the_end", [=](cudaStream_t s) { twice<<<4, 256, 0, s>>>(y, x, 1024); });
  at.variant("default_stream", [=](cudaStream_t) { twice<<<4, 256>>>(y, x, kSize); });
  at.variant("does_nothing", [](cudaStream_t) {});
  at.variant("only_once", [=, ran = false](cudaStream_t s) mutable {
    if (!std::exchange(ran, true)) right(s);
  });
  at.variant("stale_scratch",
             [=](cudaStream_t s) { cudaMemcpyAsync(y, kept, 4 * kSize, cudaMemcpyDefault, s); });
  at.variant("never_clears", [=](cudaStream_t s) {
    add_to<<<4, 256, 0, s>>>(y, x);
    add_to<<<4, 256, 0, s>>>(y, x);
  });
  at.variant("bad_launch", [=](cudaStream_t s) { twice<<<1, 2000, 0, s>>>(y, x, kSize); });

  // These are right, though some of their rows cannot run.
  at.variant("tuned", {"block", {64, 256, 2048}}, [=](cudaStream_t s, int block) {
    twice<<<(kSize + block - 1) / block, block, 0, s>>>(y, x, kSize);
  });
  at.variant("waits", [=](cudaStream_t s) {
    right(s);
    cudaStreamSynchronize(s);
  });
  at.variant("waits_or_exits", [=](cudaStream_t s) {
    right(s);
    if (cudaStreamSynchronize(s) != cudaSuccess) std::exit(2);
  });
}

void own_buffer(Setup& at) {
  using Buffer = stratbench::DeviceBuffer<float>;
  const float* x = at.keep(Buffer::copy_of(stratbench::random_floats(kSize, 1))).data();
  float* y = at.output(at.keep(Buffer::copy_of(stratbench::random_floats(kSize, 2))).data(), kSize);
  at.variant("right", [=](cudaStream_t s) { add_to<<<4, 256, 0, s>>>(y, x); });
  at.variant("overwrites", [=](cudaStream_t s) { twice<<<4, 256, 0, s>>>(y, x, kSize); });
  at.variant("cpu_right", [to = at.on_host(y), from = at.on_host(at.input(x, kSize))] {
    for (unsigned i = 0; i < kSize; ++i) to[i] += from[i];
  });
}

void careless_loop(Setup& at) {
  int* count = at.output<int>(1, "count");
  int* done = at.scratch<int>(1);
  at.loop(done, [=](cudaStream_t s) { count_to<<<1, 1, 0, s>>>(count, done, 21); });
}

void on_cpu(Setup& at) {
  const float* x = at.on_host(at.input(stratbench::random_floats(kSize)));
  float* output = at.output<float>(kSize, "y");
  const auto scale = [x, y = at.on_host(output)](unsigned count, float factor) {
    for (unsigned i = 0; i < count; ++i) y[i] = factor * x[i];
  };
  at.reference([=] { scale(kSize, 2); });
  at.tolerance(output, 1e-3);
  at.variant("cpu_right", [=] { scale(kSize, 2); });
  at.variant("cpu_near", [=] { scale(kSize, 2.001F); });
  at.variant("cpu_far", [=] { scale(kSize, 2.01F); });
  at.variant("cpu_short", [=] { scale(kSize - 1, 2); });
  at.variant("cpu_absent", [] {}).skip_if(true, "not today");
}

void unwritten(Setup& at) {
  at.output<float>(kSize, "y");
  at.variant("cpu_idle", [] {});
}

}  // namespace

int main(int argc, char** argv) {
  const char* const chosen = std::getenv("SLIPS");
  const std::string name = chosen != nullptr ? chosen : "on_gpu";
  const std::map<std::string, void (*)(Setup&)> races = {
      {"on_gpu", on_gpu},
      {"own_buffer", own_buffer},
      {"careless_loop", careless_loop},
      {"on_cpu", on_cpu},
      {"unwritten", unwritten},
      {"unchecked", unwritten},
      {"no_output", [](Setup& at) { at.variant("cpu_idle", [] {}); }}};
  stratbench::Race race("slips");
  if (name == "unchecked") race.allow_unchecked();
  return race.run(argc, argv, races.at(name));
}
