// A scalar each way in every pass: the host chooses each time step from the fastest particle.
#include "../forms.cuh"

#include <stratbench/step_loop/ladder.cuh>

constexpr int kParticles = 1 << 17;
constexpr int kSteps = 8000;

struct Clock {
  float step;
  float fastest;
};

__host__ __device__ float step_for(float fastest) { return 1 / (64 + fastest); }

__global__ void push(float2* particles, Clock* clock) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float2 own = particles[i];
  for (int k = 0; k < 16; ++k) {
    own.y += clock->step * (i % 17 - __sinf(own.x) - own.y);
    own.x += clock->step * own.y;
  }
  particles[i] = own;
  // Floats that are not negative have the order of their bits.
  if (i % 256 == 0)
    atomicMax(reinterpret_cast<int*>(&clock->fastest), __float_as_int(fabsf(own.y)));
}

__global__ void choose_step(Clock* clock) { *clock = {step_for(clock->fastest), 0}; }

Outcome slow() {
  const auto particles = DeviceBuffer<float2>::zeroed(kParticles);
  const DeviceBuffer<Clock> clock(1);
  const auto on_host = PinnedBuffer<Clock>::zeroed(1);
  const Stream stream;
  const Stopwatch watch;
  for (int step = 0; step < kSteps; ++step) {
    on_host[0] = {step_for(on_host[0].fastest), 0};
    stratbench::copy_async(clock.data(), on_host.data(), 1, stream);
    push<<<kParticles / 256, 256, 0, stream>>>(particles.data(), clock.data());
    stratbench::copy_async(on_host.data(), clock.data(), 1, stream);
    stratbench::wait(stream);
  }
  return {on_host[0].fastest, kSteps, watch.microseconds()};
}

/// The flag is never set, but the host looks at it as it would for a loop that can end.
template <class Rung>
Outcome on_the_ladder() {
  const auto particles = DeviceBuffer<float2>::zeroed(kParticles);
  const auto clock = DeviceBuffer<Clock>::zeroed(1);
  const DeviceBuffer<int> flag(1);
  const Stream stream;
  const Rung loop(stratbench::step_loop::until_set(flag.data(), kSteps), [&](cudaStream_t in) {
    choose_step<<<1, 1, 0, in>>>(clock.data());
    push<<<kParticles / 256, 256, 0, in>>>(particles.data(), clock.data());
  });
  const Stopwatch watch;
  try {
    loop.run(stream);
  } catch (const stratbench::step_loop::TooManySteps&) {
    return {clock.to_vector()[0].fastest, kSteps, watch.microseconds()};
  }
  throw std::logic_error("the loop ended early");
}

int main(int argc, char** argv) {
  using namespace stratbench::step_loop;
  return run_form(argc, argv,
                  {{"slow", slow},
                   {"check_every", on_the_ladder<CheckEvery>},
                   {"check_every+graph", on_the_ladder<GraphOfSteps>},
                   {"while_graph", on_the_ladder<WhileGraph>}});
}
