#include <stratbench/bench/harness/parallel.hpp>
#include <stratbench/core/thread_team.hpp>

#include <atomic>

namespace stratbench::bench {

void for_ranges(size_t count, size_t grain, const std::function<void(size_t, size_t)>& body) {
  static std::atomic<bool> is_team_busy = false;
  if (count < 2 * grain || is_team_busy.exchange(true)) return body(0, count);
  const struct Release {
    ~Release() { is_team_busy = false; }
  } release;
  // Starting threads takes longer than most checks, so one team serves them all. It is never
  // destroyed, since a process that the user's code has forked would wait for threads that it
  // lacks.
  static ThreadTeam& team = *new ThreadTeam(usable_cores());
  const size_t ranges = std::min<size_t>(count / grain, team.size());
  team.run([&](size_t member) {
    if (member < ranges) body(count * member / ranges, count * (member + 1) / ranges);
  });
}

}  // namespace stratbench::bench
