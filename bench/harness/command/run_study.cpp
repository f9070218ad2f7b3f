// What a study binary does with its command line.
#include <stratbench/bench/harness/command/one_case.hpp>
#include <stratbench/bench/harness/errors.hpp>
#include <stratbench/bench/harness/output/describe.hpp>
#include <stratbench/bench/harness/schedule/gpu_sharing.hpp>
#include <stratbench/bench/harness/schedule/sweep.hpp>
#include <stratbench/core/stream.hpp>

#include <sys/prctl.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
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

Machine open_machine(const Options& options) {
  Machine machine = Machine::open(options.device, options.local_rank);
  if (options.require_gpu && !machine.gpu) {
    throw BadInput(text("--require-gpu: there is no usable GPU (", machine.why_no_gpu, ")"));
  }
  return machine;
}

bool needs_gpu(const std::vector<PointPlan>& plans) {
  return std::any_of(plans.begin(), plans.end(), [](const PointPlan& plan) {
    return std::any_of(plan.cases.begin(), plan.cases.end(),
                       [](const Case& each) { return !each.strategy.on_cpu(); });
  });
}

bool needs_rare_types(const Study& study, const std::vector<PointPlan>& plans) {
  const auto has_workload = [&](const PointPlan& plan) {
    return std::any_of(study.workloads.begin(), study.workloads.end(),
                       [&](const Study::Workload& each) { return each.applies(plan.point); });
  };
  return study.lacks_rare_types && !std::all_of(plans.begin(), plans.end(), has_workload);
}

/// Measuring the CPU alone would name it the winner on a machine that has a GPU.
void refuse_if_gpu_is_unusable(const Machine& machine, const std::vector<PointPlan>& plans) {
  if (!machine.has_unusable_gpu || !needs_gpu(plans)) return;
  throw BadInput(machine.why_no_gpu + ". --strategy 'cpu_*' measures the CPU alone");
}

Json description_of(const Study& study, const Options& options) {
  const Machine machine = open_machine(options);
  Json cannot_run = Json::object();
  for (const Info& strategy : study.strategies) {
    const std::string reason = machine.why_not(strategy);
    if (!reason.empty()) cannot_run[strategy.name] = reason;
  }
  return {{"study", describe(study, options.includes_source)},
          {"machine", describe(machine)},
          {"devices", machine.devices},
          {"why_no_gpu", machine.why_no_gpu},
          {"has_unusable_gpu", machine.has_unusable_gpu},
          {"cannot_run", cannot_run}};
}

/// If the GPU is open already, the plan describes it too, which spares the runner a process.
void print_plan(const Study& study, const Options& options, const std::vector<PointPlan>& plans,
                bool is_gpu_open) {
  std::vector<std::string> names;
  for (const PointPlan& plan : plans) {
    for (const Case& each : plan.cases) names.push_back(each.name);
  }
  if (!options.plans_only) {
    for (const std::string& name : names) std::cout << name << '\n';
    return;
  }
  Json plan = is_gpu_open ? description_of(study, options)
                          : Json{{"study", describe(study, options.includes_source)}};
  plan.update({{"cases", names},
               {"needs_gpu", needs_gpu(plans)},
               {"lacks_rare_types", study.lacks_rare_types},
               {"needs_rare_types", needs_rare_types(study, plans)}});
  std::cout << one_line(plan) << '\n';
}

int dispatch(const Study& study, const Options& options, bool is_gpu_open = false) {
  const Stopwatch since_start;
  if (options.action == Action::help) {
    std::cout << study.question << "\n\n" << kUsage;
    return 0;
  }
  if (options.action == Action::describe) {
    std::cout << one_line(description_of(study, options)) << '\n';
    return 0;
  }
  const std::vector<PointPlan> plans = plan_points(study, options);
  if (options.plans_only || options.action == Action::list) {
    print_plan(study, options, plans, is_gpu_open);
    return 0;
  }
  if (needs_rare_types(study, plans)) {
    throw BadInput(
        "this build left out the types of that point; the stratbench command builds them, and so "
        "does CMake with -DSTRATBENCH_RARE_TYPES=ON");
  }

  // A runner that is killed takes its child with it.
  if (options.events) prctl(PR_SET_PDEATHSIG, SIGKILL);
  const Machine machine = open_machine(options);
  refuse_if_gpu_is_unusable(machine, plans);
  Watchdog watchdog(options.breadcrumb, options.deadline_seconds, options.failed);
  std::optional<Stream> stream;
  if (machine.gpu) stream.emplace();
  const Harness harness{study, options, machine, watchdog,
                        stream ? cudaStream_t{*stream} : nullptr};
  if (options.action == Action::solve) return solve_case(harness, plans.front());
  if (options.action == Action::profile)
    return profile_case(GpuSharing(harness, plans.front().point).harness(), plans.front());
  if (options.action == Action::explain) return explain_cases(harness, plans);
  return run_sweep(harness, plans, since_start);
}

int exit_status(const std::function<int()>& program) {
  try {
    return program();
  } catch (const BadInput& error) {
    print_error(error.what());
    return 2;
  } catch (const std::exception& error) {
    print_error(error.what());
    return 1;
  }
}

}  // namespace

int run_study(const Study& study, int argc, char** argv) {
  return exit_status([&] { return dispatch(with_sharing_axes(study), parse_options(argc, argv)); });
}

int run_study(const std::function<Study(bool has_gpu, const std::string& input_path)>& declare,
              int argc, char** argv) {
  return exit_status([&] {
    const Options options = parse_options(argc, argv);
    // What the user's code prints must reach the runner, even if that code then crashes.
    if (options.action != Action::solve) std::setvbuf(stdout, nullptr, _IOLBF, 0);
    const bool has_gpu = open_machine(options).gpu.has_value();
    return dispatch(with_sharing_axes(declare(has_gpu, options.input)), options, true);
  });
}

}  // namespace stratbench::bench
