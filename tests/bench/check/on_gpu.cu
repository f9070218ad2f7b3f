// Races of the kinds of slip that only a GPU can show.
#include <stratbench/core/stream.hpp>

#include <cmath>
#include <thread>

#include "named_races.hpp"

namespace {

constexpr unsigned kSize = 1U << 18U;
constexpr unsigned kBlock = 256;
constexpr unsigned kBlocks = kSize / kBlock;

__device__ unsigned thread_index() { return blockIdx.x * blockDim.x + threadIdx.x; }

__global__ void square(float* y, const float* x) {
  y[thread_index()] = x[thread_index()] * x[thread_index()];
}
__global__ void add(float* y, const float* x, const float* z) {
  y[thread_index()] = x[thread_index()] + z[thread_index()];
}

/// It takes long enough to matter, and does not depend on the inputs.
__global__ void tabulate(float* table) {
  float value = thread_index();
  for (int step = 0; step < 2000; ++step) value = __sinf(value) + 0.5F;
  table[thread_index()] = value;
}

template <class T>
T* own_memory(Setup& at, size_t count) {
  return at.keep(stratbench::DeviceBuffer<T>::zeroed(count)).data();
}

void stale(Setup& at) {
  auto* const x = const_cast<float*>(at.input(random_floats(kSize), "x"));
  float* const y = at.output<float>(kSize, "y");
  float* const stage = own_memory<float>(at, kSize);
  float* const cache = own_memory<float>(at, kSize);
  const auto stages = [=](float* through, unsigned blocks, cudaStream_t s) {
    if (blocks > 0) square<<<blocks, kBlock, 0, s>>>(through, x);
    add<<<kBlocks, kBlock, 0, s>>>(y, through, through);
  };
  at.variant("wrong_in_place", [=](cudaStream_t s) { stages(x, kBlocks, s); });
  at.variant("two_stages", [=](cudaStream_t s) { stages(stage, kBlocks, s); });
  at.variant("wrong_leftovers", [=](cudaStream_t s) { stages(stage, kBlocks / 4, s); });
  at.variant("wrong_cached", [=, blocks = kBlocks](cudaStream_t s) mutable {
    stages(cache, std::exchange(blocks, 0), s);
  });
}

/// Each variant is right, and only the graph of the last is whole.
void work_outside_the_graph(Setup& at) {
  const float* const x = at.input(random_floats(kSize), "x");
  float* const y = at.output<float>(kSize, "y");
  float* const table = own_memory<float>(at, kSize);
  const cudaStream_t side = at.keep(stratbench::Stream());
  const stratbench::Event* const event = &at.keep(stratbench::Event());
  const auto fill = [=](cudaStream_t s) { tabulate<<<kBlocks, kBlock, 0, s>>>(table); };
  const auto use = [=](cudaStream_t s) { add<<<kBlocks, kBlock, 0, s>>>(y, x, table); };
  const auto fill_and_wait = [=](cudaStream_t s) { fill(s), cudaStreamSynchronize(s); };

  at.variant("another_stream", [=](cudaStream_t s) { fill_and_wait(side), use(s); });
  at.variant("another_thread", [=](cudaStream_t s) {
    std::thread(fill_and_wait, cudaStreamPerThread).join(), use(s);
  });
  at.variant("unwaited", [=](cudaStream_t s) {
    fill(s), use(s);
    tabulate<<<kBlocks, kBlock, 0, side>>>(table);
  });
  at.variant("unwaited_and_short", [=, spare = own_memory<float>(at, 1)](cudaStream_t s) {
    square<<<1, 1, 0, side>>>(spare, x);
    fill(s), use(s);
  });
  at.variant("busy_host", [=](cudaStream_t s) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    fill(s), use(s);
  });
  at.variant("wrong_per_thread", [=](cudaStream_t s) {
      fill(cudaStreamPerThread), use(s);
    }).no_graph();
  at.variant("forked", [=](cudaStream_t s) {
    event->record(s);
    event->make_stream_wait(side);
    fill(side);
    event->record(side);
    event->make_stream_wait(s);
    use(s);
  });
}

/// The host's part is too short to show in a time.
void host_code(Setup& at) {
  const float* const x = at.input(random_floats(kSize), "x");
  const float* const on_host = at.on_host(x);
  float* const y = at.output<float>(1, "y");
  float* const pinned = at.keep(stratbench::PinnedBuffer<float>(1)).data();
  at.variant("packs", [=](cudaStream_t s) {
    *pinned = std::sin(*on_host);
    add<<<1, 1, 0, s>>>(y, x, pinned);
  });
}

template <class T>
__global__ void scatter(T* bins, const float* x, unsigned count) {
  atomicAdd(&bins[thread_index() % count],
            static_cast<T>(2 + 9 * x[thread_index()] * x[thread_index()]));
}

template <class T, unsigned Bins>
void atomics(Setup& at) {
  const float* const x = at.input(random_floats(kSize), "x");
  T* const y = at.output<T>(Bins, "y");
  for (const unsigned block : {kBlock, 32U}) {
    at.variant("block_" + std::to_string(block), [=](cudaStream_t s) {
      cudaMemsetAsync(y, 0, Bins * sizeof(T), s);
      scatter<<<kSize / block, block, 0, s>>>(y, x, Bins);
    });
  }
  at.variant("wrong_no_clear",
             [=](cudaStream_t s) { scatter<<<kBlocks, kBlock, 0, s>>>(y, x, Bins); });
}

__global__ void slip_now_and_then(float* y, unsigned* runs) {
  if (++*runs % 50 == 49) y[7] = -5;
}

void rare_slip(Setup& at) {
  const float* const x = at.input(random_floats(kSize), "x");
  float* const y = at.output<float>(kSize, "y");
  auto* const runs = own_memory<unsigned>(at, 1);
  at.variant("right", [=](cudaStream_t s) { square<<<kBlocks, kBlock, 0, s>>>(y, x); });
  at.variant("wrong_seldom", [=](cudaStream_t s) {
    square<<<kBlocks, kBlock, 0, s>>>(y, x);
    slip_now_and_then<<<1, 1, 0, s>>>(y, runs);
  });
}

__global__ void square_up_to(float* y, const float* x, unsigned count) {
  if (thread_index() < count) y[thread_index()] = x[thread_index()] * x[thread_index()];
}

void no_tail(Setup& at) {
  const auto n = static_cast<unsigned>(at.count("n"));
  const float* const x = at.input(random_floats(n), "x");
  float* const y = at.output<float>(n, "y");
  at.variant("no_tail", [=](cudaStream_t s) { square<<<n / kBlock, kBlock, 0, s>>>(y, x); });
  at.variant("no_guard",
             [=](cudaStream_t s) { square<<<(n - 1) / kBlock + 1, kBlock, 0, s>>>(y, x); });
  at.variant("whole",
             [=](cudaStream_t s) { square_up_to<<<n / kBlock + 1, kBlock, 0, s>>>(y, x, n); });
}

constexpr unsigned kTableSize = 1U << 20U;

__global__ void chase(unsigned* y, const unsigned* table, size_t stride) {
  unsigned value = thread_index();
  for (int step = 0; step < 64; ++step) value = table[(value + thread_index()) % kTableSize];
  y[thread_index() * stride] = value;
}

/// The job is the same whatever the size of the output, and is quick only while its table is in L2.
void large_output(Setup& at) {
  constexpr unsigned kThreads = 2048;
  const std::vector<float> drawn = random_floats(kTableSize, 1, 0, kTableSize);
  const unsigned* const table = at.input(std::vector<unsigned>(drawn.begin(), drawn.end()));
  const size_t count = at.count("output");
  unsigned* const y = at.output<unsigned>(count, "y");
  at.variant("chase", [=](cudaStream_t s) {
      chase<<<kThreads / 32, 32, 0, s>>>(y, table, count / kThreads);
    }).no_graph();
}

}  // namespace

int main(int argc, char** argv) {
  using stratbench::Race;
  return run_named_race(
      {{"stale", {stale}},
       {"work_outside_the_graph", {work_outside_the_graph}},
       {"host_code", {host_code}},
       {"integer_atomics", {[](Setup& at) { atomics<int, 64>(at); }}},
       {"float_atomics", {[](Setup& at) { atomics<float, 64>(at); }}},
       {"atomic_sum", {[](Setup& at) { atomics<float, 1>(at); }}},
       {"rare_slip", {rare_slip}},
       {"no_tail", {no_tail, [](Race& race) { race.axis("n", {1024, 4096}); }}},
       {"large_output",
        {large_output,
         [](Race& race) { race.axis("output", {2048, 0x1p25}, stratbench::Values::only_these); }}}},
      argc, argv);
}
