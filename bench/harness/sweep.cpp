#include <stratbench/bench/harness/console.hpp>
#include <stratbench/bench/harness/errors.hpp>
#include <stratbench/bench/harness/result_file.hpp>
#include <stratbench/bench/harness/sweep.hpp>

#include <algorithm>
#include <iostream>
#include <set>

namespace stratbench::bench {
namespace {

void tell_runner(const Json& event) { std::cout << one_line(event) << '\n' << std::flush; }

/// Verdicts are Python's business, so the runner reads the saved file and says where a crossover
/// needs another point. It answers with one line, a list of these:
/// {"like": LABEL, "axis": NAME, "value": TEXT, "far_behind": [STRATEGY, ...]}.
std::optional<std::vector<Heat>> ask_for_points(const Study& study,
                                                const std::vector<Heat>& planned) {
  tell_runner({{"waiting", true}});
  std::string line;
  if (!std::getline(std::cin, line) || line == "[]") return std::nullopt;
  std::vector<Heat> heats;
  for (const Json& wanted : Json::parse(line)) {
    for (const Heat& heat : planned) {
      if (heat.point.label != wanted.at("like")) continue;
      try {
        heats.push_back(moved_along(study, heat, wanted.at("axis"), wanted.at("value")));
        const std::set<std::string> far_behind = wanted.at("far_behind");
        for (Case& each : heats.back().cases) {
          each.is_far_behind = far_behind.count(each.strategy.name) != 0;
        }
      } catch (const BadInput&) {  // NOLINT(bugprone-empty-catch): the gap then stays as it is.
      }
    }
  }
  return heats;
}

/// A report leads with the default point, so that is the last that a short budget should lose.
std::vector<Heat> default_point_first(const Study& study, std::vector<Heat> heats) {
  const auto found = std::find_if(heats.begin(), heats.end(), [&](const Heat& heat) {
    return std::all_of(study.axes.begin(), study.axes.end(),
                       [&](const Axis& axis) { return heat.point.is(axis.name, axis.preset); });
  });
  if (found != heats.end()) std::rotate(heats.begin(), found, found + 1);
  return heats;
}

class SweepRun {
 public:
  SweepRun(const Track& track, const std::vector<Heat>& planned, const Stopwatch& since_start)
      : track_(track), options_(track.options), since_start_(since_start), file_(track, planned) {
    file_.save();
  }

  void measure(const std::vector<Heat>& heats) {
    size_t points_left = std::count_if(heats.begin(), heats.end(),
                                       [&](const Heat& heat) { return !file_.has(heat.point); });
    for (const Heat& heat : heats) {
      if (!file_.has(heat.point) && !measure_point(heat, points_left--)) {
        out_of_budget_ = true;
        return;
      }
      if (options_.events)
        tell_runner({{"finished", heat.point.label}, {"cases", heat.cases.size()}});
    }
  }

  [[nodiscard]] bool out_of_budget() const { return out_of_budget_; }

  int finish() {
    file_.mark_end(out_of_budget_);
    file_.save();
    if (options_.json_on_stdout) std::cout << file_.contents();
    if (out_of_budget_ && !options_.events) {
      std::cerr << "The budget ran out, so points are missing; --resume goes on with them.\n";
    }
    return file_.any_failed() ? 1 : 0;
  }

 private:
  /// Half of an even share goes to sampling, which leaves the rest for inputs and checks.
  [[nodiscard]] TimeAllowed time_for_one_of(size_t points) const {
    if (!options_.budget_seconds) return {};
    const double left = *options_.budget_seconds - since_start_.seconds();
    return {left / static_cast<double>(2 * points), left};
  }

  /// Returns false if the budget does not reach to the end of the point.
  bool measure_point(const Heat& heat, size_t points_left) {
    if (time_for_one_of(points_left).total_seconds <= 0) return false;
    const bool timed_on_gpu = track_.machine.gpu && options_.action != Options::Action::check;
    if (timed_on_gpu) file_.set_ceilings(probe_ceilings());
    HeatResult result;
    try {
      result = run_heat(track_, heat, time_for_one_of(points_left));
    } catch (const BadInput&) {
      // Nobody typed an added point, so a workload that refuses it must not end the run.
      if (heat.narrows.empty()) throw;
      track_.watchdog.rest();
      return true;
    }
    if (result.out_of_time) return false;
    file_.add(heat, result);
    file_.save();
    if (!options_.events) {
      print_point(result, options_, options_.json_on_stdout ? std::cerr : std::cout);
    }
    return true;
  }

  const Track& track_;
  const Options& options_;
  const Stopwatch& since_start_;
  ResultFile file_;
  bool out_of_budget_ = false;
};

}  // namespace

int run_sweep(const Track& track, const std::vector<Heat>& planned, const Stopwatch& since_start) {
  SweepRun sweep(track, planned, since_start);
  sweep.measure(track.options.budget_seconds ? default_point_first(track.study, planned) : planned);
  while (track.options.takes_more_points && !sweep.out_of_budget()) {
    const std::optional<std::vector<Heat>> added = ask_for_points(track.study, planned);
    if (!added) break;
    sweep.measure(*added);
  }
  return sweep.finish();
}

}  // namespace stratbench::bench
