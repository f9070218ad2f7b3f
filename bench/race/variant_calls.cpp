#include <stratbench/bench/harness/clock/stopwatch.hpp>
#include <stratbench/bench/harness/clock/watchdog.hpp>
#include <stratbench/bench/harness/errors.hpp>
#include <stratbench/bench/harness/schedule/plan.hpp>
#include <stratbench/bench/race/capture.hpp>
#include <stratbench/bench/race/variant_calls.hpp>

#include <iomanip>

namespace stratbench::bench {
namespace {

/// A block or a tile that this GPU cannot launch is no fault of the variant's other settings.
void skipping_what_does_not_fit(const Variant& variant, const std::function<void()>& step) {
  try {
    step();
  } catch (const CudaError& error) {
    const bool does_not_fit = error.code() == cudaErrorInvalidConfiguration ||
                              error.code() == cudaErrorLaunchOutOfResources ||
                              error.code() == cudaErrorInvalidValue;
    if (!does_not_fit || variant.build || variant.settings.values.empty()) throw;
    throw Unsupported(text("this ", variant.settings.knob,
                           " cannot be launched: ", cudaGetErrorString(error.code())));
  }
}

std::string tolerance_lines(const checking::Output& output, const checking::ErrorLimit& limit) {
  std::vector<std::string> lines;
  for (const checking::Array* const array : output.arrays) {
    const checking::Fields& fields = array->description().fields;
    if (std::all_of(fields.begin(), fields.end(),
                    [](const checking::Field& field) { return field.number.is_integer(); }))
      continue;
    const bool is_named = array->name().find(' ') == std::string::npos;
    lines.push_back(text(std::setprecision(3), "at.tolerance(", is_named ? array->name() : "output",
                         ", ", limit.relative, ", ", limit.absolute, ")"));
  }
  return joined(lines, " and ");
}

}  // namespace

/// A launch with <<<...>>> reports its error only to whoever asks.
Variant::Enqueue checked_call(const Variant& variant, int setting) {
  return [&variant, setting](cudaStream_t stream) {
    variant.call(stream, setting);
    if (!variant.on_cpu) throw_on_error(cudaGetLastError(), "a CUDA call of the variant");
  };
}

Variant::Enqueue whole_job(const Variant& variant, int setting) {
  const Variant::Enqueue call = checked_call(variant, setting);
  return variant.build ? variant.build(call, setting) : call;
}

void RaceJob::offer_sources(const std::string& race) {
  if (has_gpu) stream_.emplace();
  line_that_allows = tolerance_lines;
  if (reference) sources.push_back({"the reference", Side::host, reference, true});
  for (const Variant& variant : variants) {
    if (!variant.why_skipped.empty() || !(variant.on_cpu || has_gpu)) continue;
    sources.push_back({variant.name, variant.on_cpu ? Side::host : Side::device,
                       [this, race, &variant] { run_as_source(race, variant); }});
  }
}

/// With the first of its settings that can be launched.
void RaceJob::run_as_source(const std::string& race, const Variant& variant) {
  const auto& [knob, listed] = variant.settings;
  const std::vector<int> settings = listed.empty() ? std::vector{0} : listed;
  for (const int& setting : settings) {
    const auto run = [&] {
      // Kernels that race each other would make a wrong answer the right one for all.
      if (!variant.on_cpu) try_out(variant, setting);
      skipping_what_does_not_fit(variant, [&] { whole_job(variant, setting)(stream()); });
      if (!variant.on_cpu) STRATBENCH_CHECK(cudaDeviceSynchronize());
    };
    try {
      return run_as_step(
          case_name(race, variant.name, listed.empty() ? nullptr : knob.c_str(), setting, point),
          run);
    } catch (const Unsupported&) {
      if (&setting == &settings.back()) throw;
    }
  }
}

void RaceJob::try_out(const Variant& variant, int setting) {
  if (tried_.count({&variant, setting}) != 0) return;
  const Variant::Enqueue call = checked_call(variant, setting);
  restore_on_device();
  const Stopwatch queueing;
  skipping_what_does_not_fit(variant, [&] { call(stream()); });
  const double seconds = queueing.seconds();
  restore_on_device();
  refuse_default_stream(call, stream(), std::min(seconds, 0.01));
  restore_on_device();
  tried_.insert({&variant, setting});
}

void RaceJob::restore_on_device() {
  STRATBENCH_CHECK(cudaDeviceSynchronize());
  for (checking::Array& array : arrays) {
    array.poison(Side::device);
    array.restore(Side::device);
  }
  wait(cudaStreamLegacy);
}

}  // namespace stratbench::bench
