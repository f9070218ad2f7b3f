// What a study binary does with its command line.
#include <stratbench/bench/harness/errors.hpp>
#include <stratbench/bench/harness/one_case.hpp>
#include <stratbench/bench/harness/result_file.hpp>
#include <stratbench/core/stream.hpp>

#include <sys/prctl.h>

#include <algorithm>
#include <csignal>
#include <iomanip>
#include <iostream>

namespace stratbench::bench {
namespace {

using Action = Options::Action;

/// A message may quote the user's file, and must still be one line of valid text.
void print_error(const std::string& message) {
  auto line = Json::parse(one_line(message)).get<std::string>();
  std::replace_if(line.begin(), line.end(), [](unsigned char byte) { return byte < ' '; }, ' ');
  std::cerr << "error: " << line << '\n';
}

void print_description(const Study& study, const Options& options) {
  const Machine machine = Machine::open(options.device);
  Json cannot_run = Json::object();
  for (const Info& strategy : study.strategies) {
    const std::string reason = machine.why_not(strategy);
    if (!reason.empty()) cannot_run[strategy.name] = reason;
  }
  std::cout << one_line({{"study", describe(study)},
                         {"machine", describe(machine)},
                         {"devices", machine.devices},
                         {"bus_id", machine.gpu ? machine.gpu->bus_id : ""},
                         {"why_no_gpu", machine.why_no_gpu},
                         {"cannot_run", cannot_run}})
            << '\n';
}

void print_plan(const Study& study, const Options& options, const std::vector<Heat>& heats) {
  std::vector<std::string> names;
  for (const Heat& heat : heats) {
    for (const Case& each : heat.cases) names.push_back(each.name);
  }
  if (options.action == Action::plan) {
    std::cout << one_line({{"study", describe(study)}, {"cases", names}}) << '\n';
  } else {
    for (const std::string& name : names) std::cout << name << '\n';
  }
}

void print_outcomes(const HeatResult& result, std::ostream& out) {
  for (const Outcome& outcome : result.outcomes) {
    std::vector<double> seconds;
    seconds.reserve(outcome.samples.size());
    for (const Sample& sample : outcome.samples) seconds.push_back(sample.seconds);
    std::sort(seconds.begin(), seconds.end());
    out << std::left << std::setw(72) << outcome.name << ' ';
    if (seconds.empty()) {
      out << (outcome.error.empty() ? "right" : outcome.error) << '\n';
    } else {
      const double median = (seconds[(seconds.size() - 1) / 2] + seconds[seconds.size() / 2]) / 2;
      out << std::right << std::fixed << std::setprecision(2) << std::setw(12) << 1e6 * median
          << " us\n";
    }
  }
  out.flush();
}

int run_heats(const Track& track, const std::vector<Heat>& heats) {
  const Options& options = track.options;
  ResultFile file(track, heats);
  file.save();
  bool probed = options.action == Action::check || !track.machine.gpu;
  for (const Heat& heat : heats) {
    if (!file.has(heat.point)) {
      if (!std::exchange(probed, true)) file.set_ceilings(probe_ceilings());
      const HeatResult result = run_heat(track, heat);
      file.add(heat.point, result);
      file.save();
      if (!options.events) print_outcomes(result, options.json_on_stdout ? std::cerr : std::cout);
    }
    if (options.events) {
      std::cout << one_line({{"finished", heat.point.label}, {"cases", heat.cases.size()}}) << '\n'
                << std::flush;
    }
  }
  file.mark_complete();
  file.save();
  if (options.json_on_stdout) std::cout << file.contents();
  return file.any_failed() ? 1 : 0;
}

int dispatch(const Study& study, const Options& options) {
  if (options.action == Action::help) {
    std::cout << study.question << "\n\n" << kUsage;
    return 0;
  }
  if (options.action == Action::describe) {
    print_description(study, options);
    return 0;
  }
  const std::vector<Heat> heats = plan_heats(study, options);
  if (options.action == Action::plan || options.action == Action::list) {
    print_plan(study, options, heats);
    return 0;
  }

  // A runner that is killed takes its child with it.
  if (options.events) prctl(PR_SET_PDEATHSIG, SIGKILL);
  const Machine machine = Machine::open(options.device);
  Watchdog watchdog(options.breadcrumb, options.deadline_seconds);
  std::optional<Stream> stream;
  if (machine.gpu) stream.emplace();
  const Track track{study, options, machine, watchdog, stream ? cudaStream_t{*stream} : nullptr};
  if (options.action == Action::solve) return solve_case(track, heats.front());
  if (options.action == Action::profile) return profile_case(track, heats.front());
  return run_heats(track, heats);
}

}  // namespace

int run_study(const Study& study, int argc, char** argv) {
  try {
    return dispatch(study, parse_options(argc, argv));
  } catch (const BadInput& error) {
    print_error(error.what());
    return 2;
  } catch (const std::exception& error) {
    print_error(error.what());
    return 1;
  }
}

}  // namespace stratbench::bench
