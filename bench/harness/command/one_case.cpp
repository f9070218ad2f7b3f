#include <stratbench/bench/harness/clock/flush_l2.hpp>
#include <stratbench/bench/harness/clock/neighbour.hpp>
#include <stratbench/bench/harness/clock/timed_case.hpp>
#include <stratbench/bench/harness/command/one_case.hpp>
#include <stratbench/bench/harness/errors.hpp>

#include <nvtx3/nvToolsExt.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cstdio>
#include <iostream>
#include <system_error>

namespace stratbench::bench {
namespace {

int exit_status(const Harness& harness, const Case& entry, const std::function<void()>& work) {
  if (const std::string reason = harness.machine.why_not(entry.strategy); !reason.empty()) {
    throw BadInput(text(entry.strategy.name, " cannot run here: ", reason));
  }
  const std::optional<NoTime> no_time = attempt(harness, work);
  if (!no_time) return 0;
  std::cerr << entry.name << ": " << no_time->message() << '\n';
  return no_time->is_failure() ? 1 : 2;
}

void in_range(const std::string& name, const std::function<void()>& part) {
  nvtxRangePushA(name.c_str());
  part();
  nvtxRangePop();
}

}  // namespace

int solve_case(const Harness& harness, const PointPlan& plan) {
  const Case& entry = plan.cases.front();
  return exit_status(harness, entry, [&] {
    const auto workload = harness.study.workload_at(plan.point);
    workload->prepare(entry.strategy, entry.setting)()->solve(harness.stream);
    for (const PointCondition& condition : workload->conditions()) {
      std::cerr << "warning: " << condition.message << '\n';
    }
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
      throw std::system_error(errno, std::generic_category(), "cannot write the answer");
    }
  });
}

int profile_case(const Harness& harness, const PointPlan& plan) {
  const Case& entry = plan.cases.front();
  return exit_status(harness, entry, [&] {
    std::unique_ptr<WorkloadAtPoint> workload;
    std::unique_ptr<StrategyInstance> instance;
    in_range("inputs", [&] { workload = harness.study.workload_at(plan.point); });
    in_range("setup", [&] { instance = workload->prepare(entry.strategy, entry.setting)(); });
    instance->poison();
    instance->reset();
    if (harness.options.cold && !entry.strategy.on_cpu()) flush_l2(harness.stream);
    const auto run = [&] {
      in_range("run", [&] { in_range(entry.name, [&] { instance->run(harness.stream); }); });
    };
    if (harness.neighbour != nullptr && !entry.strategy.on_cpu()) {
      harness.neighbour->during(run);
    } else {
      run();
    }
    if (harness.machine.gpu) STRATBENCH_CHECK(cudaDeviceSynchronize());
    in_range("check", [&] { instance->check(); });
    std::cout << entry.name << ": ran once, with the right answer\n";
  });
}

int explain_cases(const Harness& harness, const std::vector<PointPlan>& plans) {
  const auto now = [] { return std::chrono::steady_clock::now().time_since_epoch().count(); };
  int status = 0;
  for (const PointPlan& plan : plans) {
    const auto workload = harness.study.workload_at(plan.point);
    for (const Case& entry : plan.cases) {
      const auto run_twice = [&] {
        const auto instance = workload->prepare(entry.strategy, entry.setting)();
        for (const bool is_warm : {false, true}) {
          instance->poison();
          instance->reset();
          if (harness.machine.gpu) STRATBENCH_CHECK(cudaDeviceSynchronize());
          const auto start = now();
          instance->run(harness.stream);
          const auto end = now();
          if (is_warm) std::cout << "\nran\t" << entry.name << '\t' << start << '\t' << end << '\n';
        }
      };
      status = std::max(status, exit_status(harness, entry, run_twice));
    }
  }
  return status;
}

}  // namespace stratbench::bench
