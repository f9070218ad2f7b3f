#include <stratbench/bench/harness/entrant.hpp>
#include <stratbench/bench/harness/errors.hpp>

#include <algorithm>
#include <chrono>
#include <ctime>
#include <new>

namespace stratbench::bench {
namespace {

using Clock = std::chrono::steady_clock;

/// A run this long warms itself up; loading kernels and filling caches is lost in it.
constexpr double kSelfWarmingSeconds = 0.02;

double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

double process_cpu_seconds() {
  timespec now{};
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

}  // namespace

std::string attempt(const Track& track, const std::function<void()>& step) {
  std::string error;
  try {
    step();
    return error;
  } catch (const BadInput&) {
    throw;
  } catch (const Unsupported& reason) {
    error = text("skipped: ", reason.what());
  } catch (const std::bad_alloc&) {
    error = "skipped: not enough free memory";
  } catch (const WrongAnswer& wrong) {
    error = text("failed: wrong answer: ", wrong.what());
  } catch (const CudaError& cuda) {
    error = cuda.code() == cudaErrorMemoryAllocation
                ? "skipped: not enough free GPU or pinned memory"
                : text("failed: ", cuda.what());
  } catch (const std::exception& other) {
    error = text("failed: ", other.what());
  }
  if (track.machine.gpu) {
    cudaGetLastError();
    const cudaError_t status = cudaDeviceSynchronize();
    if (status != cudaSuccess) {
      track.watchdog.abandon(text("poisoned the CUDA context: ", cudaGetErrorString(status)));
    }
  }
  return error;
}

Entrant::Entrant(const Track& track, const Case& entry) : track_(track), case_(entry) {
  outcome_.name = entry.name;
  if (const auto died = track.options.failed.find(entry.name); died != track.options.failed.end()) {
    rule_out("failed: " + died->second);
  } else if (const std::string reason = track.machine.why_not(entry.strategy); !reason.empty()) {
    rule_out("skipped: " + reason);
  }
}

void Entrant::qualify(Arena& arena) {
  checks_every_run_ = arena.checks_every_run();
  guarded([&] {
    const auto construct = arena.prepare(case_.strategy, case_.setting);
    const auto start = Clock::now();
    contender_ = construct();
    const double setup_seconds = seconds_since(start);
    run_seconds_ = run_once(true).seconds;
    outcome_.counters = contender_->counters();
    outcome_.counters["setup_us"] = 1e6 * setup_seconds;
    outcome_.counters["first_run_us"] = 1e6 * run_seconds_;
  });
}

void Entrant::calibrate() {
  runs_per_sample_ = track_.options.runs_per_sample.value_or(1);
  if (run_seconds_ > 2 * kSelfWarmingSeconds && track_.options.sample_seconds <= run_seconds_) {
    return;
  }
  guarded([&] {
    // The untimed parts count too, or a slow reset would make a quick case take minutes.
    const auto start = Clock::now();
    int64_t runs = 0;
    do {
      run_seconds_ = run_once(false).seconds;
      ++runs;
    } while (seconds_since(start) < track_.options.sample_seconds);
    if (!track_.options.runs_per_sample) runs_per_sample_ = std::max<int64_t>(runs - 1, 1);
  });
}

void Entrant::sample(bool last, const std::function<bool()>& next,
                     const std::function<void(double)>& lap) {
  guarded([&] {
    // The case before this one has left its own data and code in the caches.
    if (run_seconds_ < kSelfWarmingSeconds / 10) run_once(false);
    Sample total;
    while (next()) {
      const Sample run = run_once(last && ++total.runs == runs_per_sample_);
      lap(run.seconds);
      total.seconds += run.seconds;
      total.cpu_seconds += run.cpu_seconds;
    }
    const auto runs = static_cast<double>(runs_per_sample_);
    outcome_.samples.push_back({total.seconds / runs, total.cpu_seconds / runs, runs_per_sample_});
  });
}

void Entrant::check_again() {
  guarded([&] { run_once(true); });
}

void Entrant::retire() {
  if (!contender_) return;
  track_.watchdog.watch(case_.name);
  contender_.reset();
}

void Entrant::rule_out(const std::string& error) {
  outcome_ = {case_.name, error, {}, {}};
  retire();
}

int Entrant::repetitions() const {
  // The first quarter of the samples picks the best setting, and the rest report it.
  const int reported = track_.options.repetitions;
  return case_.rivals_itself ? reported + reported / 3 : reported;
}

Sample Entrant::run_once(bool checked) {
  checked = checked || checks_every_run_;
  track_.watchdog.watch(case_.name);
  if (checked) contender_->poison();
  contender_->reset();

  const double cpu_start = process_cpu_seconds();
  const auto start = Clock::now();
  contender_->run(track_.stream);
  const double seconds = seconds_since(start);
  const double cpu_seconds = process_cpu_seconds() - cpu_start;

  // A strategy may answer before its kernel has retired. The next run starts from an idle GPU.
  if (!case_.strategy.on_cpu()) STRATBENCH_CHECK(cudaDeviceSynchronize());
  if (checked) contender_->check();
  return {seconds, cpu_seconds, 1};
}

void Entrant::guarded(const std::function<void()>& step) {
  if (!racing()) return;
  track_.watchdog.watch(case_.name);
  if (const std::string error = attempt(track_, step); !error.empty()) rule_out(error);
}

}  // namespace stratbench::bench
