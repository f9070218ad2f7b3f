#include <stratbench/bench/harness/errors.hpp>
#include <stratbench/bench/harness/schedule/forecast.hpp>
#include <stratbench/bench/harness/schedule/sampler.hpp>

#include <cmath>
#include <string_view>

namespace stratbench::bench {
namespace {

constexpr double kTediousSeconds = 0.3;
/// A forecast is rough, so it rules out only what is much further behind than it could be wrong.
constexpr double kHopeless = 4;

/// Advice for any problem needs the time of the best general strategy, however far behind it is.
bool suits_the_same_problems(const Info& leader, const Info& strategy) {
  const std::string_view needs = leader.problem_needs;
  return needs.empty() || needs == strategy.problem_needs;
}

}  // namespace

std::vector<std::optional<NoTime>> reasons_to_skip(
    const std::vector<Case>& cases, const std::vector<std::optional<double>>& seconds,
    const std::string& baseline) {
  const auto reason = [&](const Case& entry, double own) -> std::optional<NoTime> {
    const Case* leader = &entry;
    const Case* best_setting = &entry;
    double least = own;
    double least_of_settings = own;
    for (size_t i = 0; i < cases.size(); ++i) {
      const double theirs = seconds[i].value_or(INFINITY);
      if (theirs < least && can_replace(cases[i].strategy, entry.strategy) &&
          suits_the_same_problems(cases[i].strategy, entry.strategy)) {
        least = theirs;
        leader = &cases[i];
      }
      if (theirs < least_of_settings &&
          std::string_view(cases[i].strategy.name) == entry.strategy.name) {
        least_of_settings = theirs;
        best_setting = &cases[i];
      }
    }
    if (own > kLongRunSeconds && best_setting != &entry) {
      return NoTime{Reason::slower_setting, text("a few passes showed ", entry.strategy.knob.name,
                                                 " ", best_setting->setting, " to be faster")};
    }
    if (own > kTediousSeconds && own > kHopeless * least && entry.strategy.name != baseline) {
      return NoTime{Reason::far_behind, text("slow: a few passes took ", std::round(own / least),
                                             " times as long as with ", leader->strategy.name,
                                             "; --repetitions times it in full")};
    }
    return std::nullopt;
  };
  std::vector<std::optional<NoTime>> reasons(cases.size());
  for (size_t i = 0; i < cases.size(); ++i) reasons[i] = reason(cases[i], seconds[i].value_or(0));
  return reasons;
}

}  // namespace stratbench::bench
