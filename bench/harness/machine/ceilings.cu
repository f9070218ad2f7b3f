// The ceilings are rows of the `overheads` study, run briefly by whichever binary draws a floor.
#include <stratbench/bench/harness/machine/machine.hpp>
#include <stratbench/core/mailbox.cuh>
#include <stratbench/overheads/arithmetic.cuh>
#include <stratbench/overheads/bandwidth.cuh>
#include <stratbench/overheads/waits.cuh>

#include <algorithm>
#include <chrono>
#include <limits>

namespace stratbench::bench {
namespace {

/// Operations a second in the quickest run: a ceiling is what the hardware can do.
template <class Probe>
double best_rate(cudaStream_t stream) {
  using Clock = std::chrono::steady_clock;
  Probe probe(overheads::Job{});
  std::chrono::duration<double> quickest(std::numeric_limits<double>::max());
  const auto end = Clock::now() + std::chrono::milliseconds(10);
  for (int runs = 0; runs < 4 || Clock::now() < end; ++runs) {
    const auto start = Clock::now();
    probe.run(stream);
    quickest = std::min<std::chrono::duration<double>>(quickest, Clock::now() - start);
  }
  return probe.operations() / quickest.count();
}

__global__ void count_cycles(Mailbox<double>::Reply reply) {
  const uint64_t start = device_nanoseconds();
  const long long first_cycle = clock64();
  uint64_t elapsed = 0;
  while (elapsed < 500'000) elapsed = device_nanoseconds() - start;
  reply.send(1000.0 * static_cast<double>(clock64() - first_cycle) / static_cast<double>(elapsed));
}

}  // namespace

double Ceilings::floor_seconds(const Work& work) const {
  return launch_seconds +
         std::max({work.device_bytes / device_bytes, work.bytes_to_host / bytes_to_host,
                   work.bytes_to_device / bytes_to_device, work.double_flops / double_flops,
                   work.float_flops / float_flops});
}

static std::optional<Ceilings> run_probes() {
  using namespace overheads;
  try {
    const Stream stream;
    Ceilings ceilings;
    ceilings.float_flops = best_rate<Arithmetic<float>>(stream);
    ceilings.double_flops = best_rate<Arithmetic<double>>(stream);
    ceilings.device_bytes = best_rate<DeviceRead>(stream);
    ceilings.bytes_to_host = best_rate<LinkToHost>(stream);
    ceilings.bytes_to_device = best_rate<LinkToDevice>(stream);
    ceilings.launch_seconds = 1 / best_rate<WaitSpin>(stream);
    return ceilings;
  } catch (const CudaError& error) {
    if (error.code() != cudaErrorMemoryAllocation) throw;
    return std::nullopt;
  }
}

std::optional<Ceilings> probe_ceilings() {
  static const std::optional<Ceilings> ceilings = run_probes();
  return ceilings;
}

double probe_clock_mhz() {
  static Mailbox<double> mailbox;
  launch(count_cycles, {}, nullptr, mailbox.expect());
  wait(nullptr);
  return mailbox.receive(nullptr);
}

}  // namespace stratbench::bench
