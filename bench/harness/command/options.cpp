#include <stratbench/bench/harness/command/benchmark_flags.hpp>
#include <stratbench/bench/harness/command/flag.hpp>
#include <stratbench/bench/harness/command/options.hpp>
#include <stratbench/bench/harness/errors.hpp>

#include <algorithm>
#include <cctype>
#include <cstdlib>

namespace stratbench::bench {

const char* const kUsage = R"(Checks and times the strategies of one study.

  --set NAME=V,V        values of an axis or a knob; sizes as 10000, 1e4, 2^20 or 64KiB
  --strategy GLOB       only these strategies
  --input FILE          the study's input, in place of the generated one
  --quick, --full       a shorter or a longer sweep
  --control             race each strategy against a copy of itself, named NAME_twin
  --cold                flush the GPU's L2 cache before each run, outside the clock
  --include-source      put the text of your own files in the results
  --device N            the GPU to use
  --require-gpu         exit 2 if there is none
  --budget SECONDS      take fewer samples, and then fewer points, to end within this time
  --deadline SECONDS    the longest that one run may take (30)
  --resume              keep the points that --benchmark_out already holds

  --check               check every case, and time none
  --profile             run one case once, in NVTX ranges
  --explain             run each case, and print when it did, for a tracer
  --solve               print one strategy's answer as CSV
  --describe            print the study and this machine as JSON
  --plan                print the cases as JSON; only a race opens the GPU for that

Each flag of Google Benchmark does what it says, or is refused. Among those that work are
--benchmark_out=FILE, --benchmark_filter=REGEX, --benchmark_repetitions=N,
--benchmark_min_time=SECONDS, --benchmark_format=json and --benchmark_list_tests.
)";

namespace {

Flags own_flags(Options& options) {
  using Action = Options::Action;
  using Effort = Options::Effort;
  using Typed = const std::string&;
  const auto action = [&](Action wanted) {
    return Flag::toggle(
        [&options, wanted](bool on) { options.action = on ? wanted : options.action; });
  };
  const auto effort = [&](Effort wanted) {
    return Flag::toggle([&options, wanted](bool on) {
      if (!on) return;
      if (options.effort != Effort::standard && options.effort != wanted) {
        throw BadInput("--quick and --full exclude each other");
      }
      options.effort = wanted;
    });
  };
  return {
      {"--check", action(Action::check)},
      {"--profile", action(Action::profile)},
      {"--explain", action(Action::explain)},
      {"--solve", action(Action::solve)},
      {"--plan", Flag::toggle(options.plans_only)},
      {"--describe", action(Action::describe)},
      {"--help", action(Action::help)},
      {"-h", action(Action::help)},
      {"--quick", effort(Effort::quick)},
      {"--full", effort(Effort::full)},
      {"--control", Flag::toggle(options.control)},
      {"--cold", Flag::toggle(options.cold)},
      {"--include-source", Flag::toggle(options.includes_source)},
      {"--require-gpu", Flag::toggle(options.require_gpu)},
      {"--events", Flag::toggle(options.events)},
      {"--more-points", Flag::toggle(options.takes_more_points)},
      {"--resume", Flag::toggle(options.resume)},
      {"--set", {[&](Typed value) { options.sets.push_back(value); }}},
      {"--strategy", {[&](Typed value) { options.strategies.push_back(value); }}},
      {"--case", {[&](Typed value) { options.cases.push_back(value); }}},
      {"--input", {[&](Typed value) { options.input = value; }}},
      {"--device", {[&](Typed value) { options.device = whole_within(value, 0, 1023); }}},
      {"--local-rank", {[&](Typed value) { options.local_rank = whole_within(value, 0, 1e6); }}},
      {"--budget", {[&](Typed value) { options.budget_seconds = seconds_within(value, 0, 1e7); }}},
      {"--deadline",
       {[&](Typed value) { options.deadline_seconds = seconds_within(value, 0.1, 86400); }}},
      {"--breadcrumb", {[&](Typed value) { options.breadcrumb = value; }}},
      {"--failed", {[&](Typed value) {
         const auto [step, record] = key_and_value(value);
         options.failed.emplace(step, NoTime::from_record(record));
       }}},
  };
}

void apply(const std::string& name, const Flag& flag, const std::string& value) {
  try {
    flag.set(value);
  } catch (const BadInput& error) {
    throw BadInput(name + ": " + error.what());
  }
}

/// Google Benchmark takes the default of --benchmark_NAME from the variable BENCHMARK_NAME.
void apply_environment(const Flags& flags) {
  for (const auto& [name, flag] : flags) {
    if (name.rfind("--benchmark_", 0) != 0) continue;
    std::string variable = name.substr(2);
    std::transform(variable.begin(), variable.end(), variable.begin(), ::toupper);
    if (const char* const value = std::getenv(variable.c_str())) apply(variable, flag, value);
  }
}

}  // namespace

double Options::in_time_unit(double seconds) const {
  return seconds * (time_unit == "ns"   ? 1e9
                    : time_unit == "us" ? 1e6
                    : time_unit == "ms" ? 1e3
                                        : 1);
}

Options parse_options(int argc, char** argv) {
  Options options;
  BenchmarkFlags benchmark_flags(options);
  Flags flags = benchmark_flags.table();
  apply_environment(flags);
  flags.merge(own_flags(options));
  for (int i = 1; i < argc; ++i) {
    const std::string argument = argv[i];
    auto [name, value] = key_and_value(argument);
    const auto flag = flags.find(name);
    if (flag == flags.end()) throw BadInput(text("unknown argument ", argument, "; see --help"));
    if (name == argument && flag->second.needs_value) {
      if (++i == argc) throw BadInput(name + " needs a value");
      value = argv[i];
    }
    apply(name, flag->second, value);
  }
  benchmark_flags.finish(argv[0]);
  return options;
}

}  // namespace stratbench::bench
