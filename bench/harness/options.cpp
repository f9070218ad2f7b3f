#include <stratbench/bench/harness/axis.hpp>
#include <stratbench/bench/harness/errors.hpp>
#include <stratbench/bench/harness/numbers.hpp>
#include <stratbench/bench/harness/options.hpp>

#include <benchmark/benchmark.h>

#include <functional>
#include <utility>

namespace stratbench::bench {

const char* const kUsage = R"(Checks and times the strategies of one study.

  --set NAME=V,V        values of an axis or a knob; sizes as 10000, 1e4, 2^20 or 64KiB
  --strategy GLOB       only these strategies
  --input FILE          the study's input, in place of the generated one
  --quick, --full       a shorter or a longer sweep
  --control             race each strategy against a copy of itself, named NAME_twin
  --device N            the GPU to use
  --deadline SECONDS    the longest that one run may take (30)
  --resume              keep the points that --benchmark_out already holds

  --check               check every case, and time none
  --profile             run one case once, in NVTX ranges
  --solve               print one strategy's answer as CSV
  --describe            print the study and this machine as JSON
  --plan                print the cases as JSON, without touching the GPU

Google Benchmark's flags work too, among them --benchmark_out=FILE, --benchmark_filter=REGEX,
--benchmark_repetitions=N, --benchmark_min_time=SECONDS, --benchmark_format=json,
--benchmark_context=KEY=VALUE and --benchmark_list_tests.
)";

namespace {

using Action = Options::Action;

std::pair<std::string, std::string> key_and_value(const std::string& pair) {
  const size_t equals = pair.find('=');
  if (equals == std::string::npos) return {pair, ""};
  return {pair.substr(0, equals), pair.substr(equals + 1)};
}

int whole_within(const std::string& typed, int least, int most) {
  return std::stoi(Axis::count("", "", least, least, most).canonical(typed));
}

double seconds_within(std::string typed, double least, double most) {
  if (!typed.empty() && typed.back() == 's') typed.pop_back();
  return parse_number(Axis::real("", "", least, least, most).canonical(typed));
}

bool apply_switch(const std::string& flag, Options& options) {
  static const std::map<std::string, Action> actions = {
      {"--check", Action::check},
      {"--profile", Action::profile},
      {"--solve", Action::solve},
      {"--plan", Action::plan},
      {"--describe", Action::describe},
      {"--help", Action::help},
      {"-h", Action::help},
      {"--benchmark_dry_run", Action::check},
      {"--benchmark_list_tests", Action::list},
      {"--benchmark_list_tests=true", Action::list}};
  if (const auto action = actions.find(flag); action != actions.end()) {
    options.action = action->second;
  } else if (flag == "--quick" || flag == "--full") {
    const auto effort = flag == "--quick" ? Options::Effort::quick : Options::Effort::full;
    if (options.effort != Options::Effort::standard && options.effort != effort) {
      throw BadInput("--quick and --full exclude each other");
    }
    options.effort = effort;
  } else if (flag == "--control") {
    options.control = true;
  } else if (flag == "--events") {
    options.events = true;
  } else if (flag == "--resume") {
    options.resume = true;
  } else {
    return false;
  }
  return true;
}

using Setter = std::function<void(const std::string&)>;

// The harness schedules the repetitions and writes the file, so the flags for those end here.
std::map<std::string, Setter> setters(Options& options) {
  const auto format = [](const std::string& typed, std::vector<std::string> allowed) {
    return Axis::choice("", "", std::move(allowed)).canonical(typed);
  };
  using Typed = const std::string&;
  return {
      {"--set", [&](Typed value) { options.sets.push_back(value); }},
      {"--strategy", [&](Typed value) { options.strategies.push_back(value); }},
      {"--input", [&](Typed value) { options.input = value; }},
      {"--device", [&](Typed value) { options.device = whole_within(value, 0, 1023); }},
      {"--deadline",
       [&](Typed value) { options.deadline_seconds = seconds_within(value, 0.1, 86400); }},
      {"--breadcrumb", [&](Typed value) { options.breadcrumb = value; }},
      {"--failed", [&](Typed value) { options.failed.insert(key_and_value(value)); }},
      {"--benchmark_filter", [&](Typed value) { options.filter = value == "all" ? "" : value; }},
      {"--benchmark_out", [&](Typed value) { options.out = value; }},
      {"--benchmark_out_format", [=](Typed value) { format(value, {"json"}); }},
      {"--benchmark_format",
       [&options, format](Typed value) {
         options.json_on_stdout = format(value, {"console", "json"}) == "json";
       }},
      {"--benchmark_repetitions",
       [&](Typed value) { options.repetitions = whole_within(value, 1, 10000); }},
      {"--benchmark_min_time",
       [&](Typed value) {
         if (!value.empty() && value.back() == 'x') {
           options.runs_per_sample = whole_within(value.substr(0, value.size() - 1), 1, 1000000);
         } else {
           options.sample_seconds = seconds_within(value, 0, 10);
         }
       }},
      {"--benchmark_context",
       [&](Typed value) {
         for (const std::string& pair : split(value, ',')) {
           options.context.insert(key_and_value(pair));
         }
       }},
  };
}

}  // namespace

Options parse_options(int argc, char** argv) {
  Options options;
  const auto known = setters(options);
  std::vector<char*> others = {argv[0]};
  for (int i = 1; i < argc; ++i) {
    const std::string argument = argv[i];
    if (apply_switch(argument, options)) continue;
    auto [flag, value] = key_and_value(argument);
    const auto setter = known.find(flag);
    if (setter == known.end()) {
      others.push_back(argv[i]);
      continue;
    }
    if (flag == argument) {
      if (++i == argc) throw BadInput(flag + " needs a value");
      value = argv[i];
    }
    try {
      setter->second(value);
    } catch (const BadInput& error) {
      throw BadInput(flag + ": " + error.what());
    }
  }
  int left = static_cast<int>(others.size());
  benchmark::Initialize(&left, others.data());
  if (left > 1) throw BadInput(text("unknown argument ", others[1], "; see --help"));
  return options;
}

}  // namespace stratbench::bench
