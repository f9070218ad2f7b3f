#include <stratbench/bench/harness/clock/stopwatch.hpp>
#include <stratbench/bench/harness/clock/watchdog.hpp>
#include <stratbench/bench/harness/errors.hpp>
#include <stratbench/bench/harness/schedule/plan.hpp>
#include <stratbench/bench/race/capture.hpp>
#include <stratbench/bench/race/launch_hooks.hpp>
#include <stratbench/bench/race/own_runtime.hpp>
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

void FirstCall::add(const FirstCall& other) {
  extra_seconds = std::max(extra_seconds, other.extra_seconds);
  does_more |= other.does_more;
}

void RaceJob::offer_sources(const std::string& race, std::shared_ptr<FirstCalls> first_calls) {
  first_calls_ = std::move(first_calls);
  if (has_gpu) stream_.emplace();
  if (!line_that_allows) line_that_allows = tolerance_lines;
  if (reference) sources.push_back({"the reference", side_of_reference, reference, true});
  for (const Variant& variant : variants) {
    if (!variant.why_skipped.empty() || !(variant.on_cpu || has_gpu)) continue;
    sources.push_back(
        {variant.name, side_of(variant), [this, race, &variant] { run_as_source(race, variant); }});
  }
  complete();
}

/// With the first of its settings that can be launched.
void RaceJob::run_as_source(const std::string& race, const Variant& variant) {
  const auto& [knob, listed] = variant.settings;
  const std::vector<int> settings = listed.empty() ? std::vector{0} : listed;
  for (const int& setting : settings) {
    const auto run = [&] {
      // Kernels that race each other would make a wrong answer the right one for all.
      try_out(variant, setting);
      if (variant.own_runtime) variant.own_runtime->spoil(setting, false);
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

RaceJob::Call RaceJob::timed_call(const Variant& variant, int setting, double deadlines) {
  restore_for(variant);
  renew_deadline(deadlines);
  const double threads_before = threads_launched();
  const Stopwatch stopwatch;
  skipping_what_does_not_fit(variant, [&] { checked_call(variant, setting)(stream()); });
  const double seconds_to_return = stopwatch.seconds();
  if (!variant.on_cpu) STRATBENCH_CHECK(cudaDeviceSynchronize());
  return {seconds_to_return, stopwatch.seconds(), threads_launched() - threads_before};
}

void RaceJob::try_out(const Variant& variant, int setting) {
  if (tried_.count({&variant, setting}) != 0) return;
  const bool is_first_of_process = first_calls_->count({variant.code, std::nullopt}) == 0;
  // A framework may compile for minutes.
  const Call first = timed_call(variant, setting, variant.own_runtime ? 10 : 1);
  const Call second = timed_call(variant, setting, 1);
  // A CPU's work shows only in its time, and so do the page faults of code that is new.
  const double for_cold_code = is_first_of_process ? 500e-6 : 20e-6;
  // Another runtime's launches cannot be counted, so it gets no benefit of the doubt.
  const FirstCall found{first.seconds - second.seconds,
                        variant.on_cpu
                            ? first.seconds > 4 * second.seconds + for_cold_code
                            : variant.own_runtime || first.threads > 1.25 * second.threads};
  (*first_calls_)[{variant.code, point.label}].add(found);
  if (is_first_of_process) (*first_calls_)[{variant.code, std::nullopt}].add(found);
  restore_for(variant);
  if (variant.takes_stream) {
    refuse_default_stream(checked_call(variant, setting), stream(),
                          std::min(second.seconds_to_return, 0.01));
    restore_for(variant);
  }
  tried_.insert({&variant, setting});
}

FirstCall RaceJob::first_call_of(const Variant& variant) const {
  FirstCall most = first_calls_->at({variant.code, std::nullopt});
  most.add(first_calls_->at({variant.code, point.label}));
  return most;
}

void RaceJob::restore_for(const Variant& variant) {
  if (!variant.on_cpu) STRATBENCH_CHECK(cudaDeviceSynchronize());
  for (checking::Array& array : arrays) {
    if (!array.is_on(side_of(variant))) continue;
    array.poison(side_of(variant));
    array.restore(side_of(variant));
  }
  if (!variant.on_cpu) wait(cudaStreamLegacy);
}

}  // namespace stratbench::bench
