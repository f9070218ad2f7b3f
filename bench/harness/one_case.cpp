#include <stratbench/bench/harness/entrant.hpp>
#include <stratbench/bench/harness/errors.hpp>
#include <stratbench/bench/harness/flush_l2.hpp>
#include <stratbench/bench/harness/one_case.hpp>

#include <nvtx3/nvToolsExt.h>

#include <cerrno>
#include <cstdio>
#include <iostream>
#include <system_error>

namespace stratbench::bench {
namespace {

int exit_status(const Track& track, const Case& entry, const std::function<void()>& work) {
  if (const std::string reason = track.machine.why_not(entry.strategy); !reason.empty()) {
    throw BadInput(text(entry.strategy.name, " cannot run here: ", reason));
  }
  const Outcome outcome{entry.name, attempt(track, work)};
  if (outcome.error.empty()) return 0;
  std::cerr << outcome.name << ": " << outcome.error << '\n';
  return outcome.failed() ? 1 : 2;
}

void in_range(const std::string& name, const std::function<void()>& part) {
  nvtxRangePushA(name.c_str());
  part();
  nvtxRangePop();
}

}  // namespace

int solve_case(const Track& track, const Heat& heat) {
  const Case& entry = heat.cases.front();
  return exit_status(track, entry, [&] {
    const auto arena = track.study.arena_at(heat.point);
    arena->prepare(entry.strategy, entry.setting)()->solve(track.stream);
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
      throw std::system_error(errno, std::generic_category(), "cannot write the answer");
    }
  });
}

int profile_case(const Track& track, const Heat& heat) {
  const Case& entry = heat.cases.front();
  return exit_status(track, entry, [&] {
    std::unique_ptr<Arena> arena;
    std::unique_ptr<Contender> contender;
    in_range("inputs", [&] { arena = track.study.arena_at(heat.point); });
    in_range("setup", [&] { contender = arena->prepare(entry.strategy, entry.setting)(); });
    contender->poison();
    contender->reset();
    if (track.options.cold && !entry.strategy.on_cpu()) flush_l2(track.stream);
    in_range("run", [&] { in_range(entry.name, [&] { contender->run(track.stream); }); });
    if (track.machine.gpu) STRATBENCH_CHECK(cudaDeviceSynchronize());
    in_range("check", [&] { contender->check(); });
    std::cout << entry.name << ": ran once, with the right answer\n";
  });
}

}  // namespace stratbench::bench
