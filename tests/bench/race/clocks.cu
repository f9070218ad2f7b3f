// Races of code as it is, of short kernels, and of loops. See named_races.hpp.
#include <stratbench/core/stream.hpp>

#include <chrono>
#include <cstdio>
#include <thread>

#include "../check/named_races.hpp"

namespace {

namespace step_loop = stratbench::step_loop;

constexpr unsigned kSize = 256;

void or_exit(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(status));
  std::exit(1);
}

/// It takes as long as it is told to, whatever the GPU's clock rate.
__device__ void spin(uint64_t nanoseconds) {
  uint64_t start = 0;
  uint64_t now = 0;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(start));
  do {
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
  } while (now - start < nanoseconds);
}

__global__ void twice(float* y, const float* x, uint64_t nanoseconds) {
  spin(nanoseconds);
  y[threadIdx.x] = 2 * x[threadIdx.x];
}

void as_it_is(Setup& at) {
  constexpr uint64_t kLong = 200'000;
  const float* const x = at.input(random_floats(kSize), "x");
  float* const y = at.output<float>(kSize, "y");
  float* const on_host = at.on_host(y);
  const cudaStream_t side = at.keep(stratbench::Stream());
  const auto launch = [=](cudaStream_t s) { twice<<<1, kSize, 0, s>>>(y, x, kLong); };
  at.variant("default_stream", [=] { launch(nullptr); });
  at.variant("waits", [=] { launch(nullptr), or_exit(cudaDeviceSynchronize()); });
  at.variant("side_stream", [=] { launch(side); });
  at.variant("peeks", [=] {
    float first = 0;
    launch(nullptr);
    or_exit(cudaMemcpy(&first, y, sizeof first, cudaMemcpyDefault));
  });
  at.variant("records", [=, event = &at.keep(stratbench::Event())] {
    launch(nullptr);
    try {
      event->record(nullptr);
    } catch (const stratbench::CudaError& error) {
      or_exit(error.code());
    }
  });
  at.variant("copies_back", [=, input = at.on_host(x)] {
      float* own = nullptr;
      or_exit(cudaMalloc(&own, kSize * sizeof(float)));
      or_exit(cudaMemcpy(own, input, kSize * sizeof(float), cudaMemcpyDefault));
      twice<<<1, kSize>>>(own, own, kLong);
      or_exit(cudaMemcpy(on_host, own, kSize * sizeof(float), cudaMemcpyDefault));
      or_exit(cudaFree(own));
    }).answers_on_host();
  at.variant("tuned", {"blocks", {1, 2}},
             [=](int blocks) { twice<<<blocks, kSize>>>(y, x, kLong); });
  at.variant("given_stream", launch);
  at.variant("wrong_in_half", [=] { twice<<<1, kSize / 2>>>(y, x, kLong); });
}

__global__ void twice_in_turn(float* y, const float* x, unsigned* turns, unsigned turn) {
  if (*turns == turn) y[threadIdx.x] = 2 * x[threadIdx.x];
  __syncthreads();
  if (threadIdx.x == 0) ++*turns;
}

/// A capture would put the host's count ahead of the device's.
void counts_its_calls(Setup& at) {
  const float* const x = at.input(random_floats(kSize), "x");
  float* const y = at.output<float>(kSize, "y");
  auto* const turns = at.keep(stratbench::DeviceBuffer<unsigned>::zeroed(1)).data();
  at.variant("counting", [=, turn = 0U](cudaStream_t s) mutable {
      twice_in_turn<<<1, kSize, 0, s>>>(y, x, turns, turn++);
    }).no_graph();
}

/// Globaltimer's steps are too coarse for these, so they count cycles.
__global__ void twice_after_cycles(float* y, const float* x, long long cycles) {
  const long long start = clock64();
  while (clock64() - start < cycles) {
  }
  y[threadIdx.x] = 2 * x[threadIdx.x];
}

void short_kernels(Setup& at) {
  const float* const x = at.input(random_floats(kSize), "x");
  float* const y = at.output<float>(kSize, "y");
  for (const auto& [name, cycles] : {std::pair{"slower", 3000}, {"quicker", 2200}}) {
    at.variant(name, [=, wanted = cycles](cudaStream_t s) {
      twice_after_cycles<<<1, kSize, 0, s>>>(y, x, wanted);
    });
  }
}

/// It is slow only on values that it has not yet clipped.
__global__ void clip(float* y) {
  const bool has_work = __syncthreads_or(y[threadIdx.x] > 0.5F);
  if (has_work) spin(50'000);
  y[threadIdx.x] = fminf(y[threadIdx.x], 0.5F);
}

void in_place(Setup& at) {
  float* const y = at.output(random_floats(kSize), "y");
  at.variant("clip", [=](cudaStream_t s) { clip<<<1, kSize, 0, s>>>(y); });
  at.variant("today", [=] { clip<<<1, kSize>>>(y); });
}

void plans_first(Setup& at) {
  const float* const x = at.input(random_floats(kSize), "x");
  float* const y = at.output<float>(kSize, "y");
  at.variant("plain", [=](cudaStream_t s) { twice<<<1, kSize, 0, s>>>(y, x, 120'000); });
  at.variant("planned", [=](cudaStream_t s) {
    static bool has_plan = false;
    if (!std::exchange(has_plan, true)) std::this_thread::sleep_for(std::chrono::milliseconds(200));
    twice<<<1, kSize, 0, s>>>(y, x, 20'000);
  });
}

void undeclared_input(Setup& at) {
  using Buffer = stratbench::DeviceBuffer<float>;
  const float* const x = at.keep(Buffer::copy_of(random_floats(kSize))).data();
  float* const kept = at.keep(Buffer(kSize)).data();
  float* const y = at.output<float>(kSize, "y");
  at.variant("plain", [=](cudaStream_t s) { twice<<<1, kSize, 0, s>>>(y, x, 50'000); });
  at.variant("cached", [=, is_ready = false](cudaStream_t s) mutable {
    if (!std::exchange(is_ready, true)) twice<<<1, kSize, 0, s>>>(kept, x, 50'000);
    stratbench::copy_async(y, kept, kSize, s);
  });
}

__global__ void count_up(int* count, int* flag, int last, step_loop::End::Rule rule) {
  using Rule = step_loop::End::Rule;
  if (*count == last) return;
  const bool is_last = ++*count == last;
  if (rule == Rule::until_set && is_last) *flag = 1;
  if (rule == Rule::until_cleared && is_last) *flag = 0;
  if (rule == Rule::while_set && !is_last) *flag = 1;
}

void loops(Setup& at, size_t most_steps) {
  constexpr int kLast = 203;
  int* const count = at.output(std::vector{0}, "count");
  int* const flag = at.scratch<int>(1);
  at.reference([right = at.on_host(count)] { *right = kLast; });
  for (const auto& [name, end] : {std::pair{"set", step_loop::until_set(flag, most_steps)},
                                  {"cleared", step_loop::until_cleared(flag, most_steps)},
                                  {"changed", step_loop::while_set(flag, most_steps)},
                                  {"fixed", step_loop::times(most_steps)}}) {
    const int last = end.flag != nullptr ? kLast : -1;
    at.loop(name, end, [=, rule = end.rule](cudaStream_t s) {
      count_up<<<1, 1, 0, s>>>(count, flag, last, rule);
    });
  }
}

}  // namespace

int main(int argc, char** argv) {
  return run_named_race({{"as_it_is", {as_it_is}},
                         {"counts_its_calls", {counts_its_calls}},
                         {"short_kernels", {short_kernels}},
                         {"in_place", {in_place}},
                         {"plans_first", {plans_first}},
                         {"undeclared_input", {undeclared_input}},
                         {"loops", {[](Setup& at) { loops(at, 203); }}},
                         {"loops_past_their_limit", {[](Setup& at) { loops(at, 202); }}}},
                        argc, argv);
}
