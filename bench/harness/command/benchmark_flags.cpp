#include <stratbench/bench/harness/command/benchmark_flags.hpp>
#include <stratbench/bench/harness/command/numbers.hpp>
#include <stratbench/bench/harness/errors.hpp>

#include <benchmark/benchmark.h>

#include <unistd.h>

namespace stratbench::bench {
namespace {

/// The library has read the BENCHMARK_* variables by itself, and only flags can undo that. Those
/// that an older version does not know are left over, which does no harm.
void start_library(char* program, int verbosity) {
  std::vector<std::string> flags = {
      "--benchmark_list_tests=false",  "--benchmark_dry_run=false",
      "--benchmark_min_warmup_time=0", "--benchmark_enable_random_interleaving=false",
      "--benchmark_format=console",    "--benchmark_out=",
      "--benchmark_out_format=json",   "--benchmark_perf_counters=",
      "--benchmark_color=false",       "--benchmark_time_unit=us",
      text("--v=", verbosity)};
  std::vector<char*> arguments = {program};
  for (std::string& flag : flags) arguments.push_back(flag.data());
  int count = static_cast<int>(arguments.size());
  arguments.push_back(nullptr);
  benchmark::Initialize(&count, arguments.data());
}

}  // namespace

Flags BenchmarkFlags::table() {
  using Typed = const std::string&;
  Options& options = options_;
  return {
      {"--benchmark_list_tests", Flag::toggle(lists_)},
      {"--benchmark_dry_run", Flag::toggle(dry_run_)},
      {"--benchmark_filter", {[&](Typed value) { options.filter = value == "all" ? "" : value; }}},
      {"--benchmark_min_time", {[this](Typed value) { set_min_time(value); }}},
      {"--benchmark_min_warmup_time",
       {[&](Typed value) { options.warm_up_seconds = seconds_within(value, 0, 3600); }}},
      {"--benchmark_repetitions", {[&](Typed value) {
         options.repetitions = whole_within(value, 1, 10000);
         options.repetitions_fixed = true;
       }}},
      {"--benchmark_enable_random_interleaving", Flag::toggle(interleaves_)},
      {"--benchmark_report_aggregates_only", Flag::toggle(reports_aggregates_only_)},
      {"--benchmark_display_aggregates_only", Flag::toggle([this](bool on) {
         displays_aggregates_only_ = on;
         options_.prints_every_sample = !on;
       })},
      {"--benchmark_format", {[&](Typed value) {
         options.json_on_stdout = one_of(value, {"console", "json"}) == "json";
       }}},
      {"--benchmark_out", {[&](Typed value) { options.out = value; }}},
      {"--benchmark_out_format", {[](Typed value) { one_of(value, {"json"}); }}},
      {"--benchmark_color", {[&](Typed value) {
         options.colour = value == "auto" ? isatty(STDOUT_FILENO) != 0 : truth_of(value);
       }}},
      {"--benchmark_counters_tabular", Flag::toggle(options.counters_in_columns)},
      {"--benchmark_perf_counters", {[this](Typed value) { perf_counters_ = value; }}},
      {"--benchmark_context", {[this](Typed value) { add_context(value); }}},
      {"--benchmark_time_unit",
       {[&](Typed value) { options.time_unit = one_of(value, {"ns", "us", "ms", "s"}); }}},
      {"--v", {[this](Typed value) { verbosity_ = whole_within(value, 0, 100); }}},
  };
}

void BenchmarkFlags::finish(char* program) {
  if (!interleaves_) {
    throw BadInput(
        "--benchmark_enable_random_interleaving: samples are always interleaved, or drift would "
        "pick the winner");
  }
  if (reports_aggregates_only_) {
    throw BadInput("--benchmark_report_aggregates_only: a result holds samples, not aggregates");
  }
  if (displays_aggregates_only_ && options_.json_on_stdout) {
    throw BadInput("--benchmark_display_aggregates_only: the JSON holds samples, not aggregates");
  }
  if (!perf_counters_.empty()) {
    throw BadInput("--benchmark_perf_counters: not supported; use --profile under a profiler");
  }
  using Action = Options::Action;
  if (dry_run_ && options_.action == Action::measure) options_.action = Action::check;
  if (lists_ && options_.action != Action::help) options_.action = Action::list;
  start_library(program, verbosity_);
}

void BenchmarkFlags::set_min_time(const std::string& value) {
  options_.runs_per_sample.reset();
  options_.least_timed_seconds.reset();
  if (!value.empty() && value.back() == 'x') {
    options_.runs_per_sample = whole_within(value.substr(0, value.size() - 1), 1, 1000000);
  } else {
    options_.least_timed_seconds = seconds_within(value, 0, 10);
  }
}

void BenchmarkFlags::add_context(const std::string& pairs) {
  for (const std::string& pair : split(pairs, ',')) {
    if (pair.empty()) continue;
    if (pair.find('=') == std::string::npos) throw BadInput("write KEY=VALUE,KEY=VALUE");
    options_.context.insert(key_and_value(pair));
  }
}

}  // namespace stratbench::bench
