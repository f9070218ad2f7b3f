// Variants that are right only at round sizes.
#include <algorithm>
#include <cmath>
#include <csignal>
#include <numeric>

#include "races.hpp"

namespace {

using stratbench::Race;
using stratbench::Values;

enum class Tail : uint8_t { second, first, declined, fatal };

/// The variant that has no tail is far the quicker.
template <Tail Which>
void tails(Setup& at) {
  const size_t n = at.count("n");
  const float* const x = host_input(at, random_floats(n));
  float* const y = host_output<float>(at, n);
  const auto no_tail = [=] {
    if (Which == Tail::fatal && n % 64 != 0) std::raise(SIGSEGV);
    std::transform(x, x + n / 64 * 64, y, [](float value) { return 2 * value; });
  };
  const bool comes_first = Which == Tail::first || Which == Tail::fatal;
  if (comes_first) at.variant("cpu_no_tail", no_tail);
  at.variant("cpu_whole", [=] {
    std::transform(x, x + n, y,
                   [](float value) { return static_cast<float>(std::log(std::exp(2.0 * value))); });
  });
  if (!comes_first)
    at.variant("cpu_no_tail", no_tail)
        .skip_if(Which == Tail::declined && n % 64 != 0, "whole blocks only");
}

void lost_term(Setup& at) {
  const size_t n = at.count("n");
  const float* const x = host_input(at, random_floats(n, 1, 0, 1));
  float* const sum = host_output<float>(at, 1, "sum");
  at.variant("cpu_whole", [=] { *sum = std::accumulate(x, x + n, 0.F); });
  at.variant("cpu_loses_one", [=] { *sum = std::reduce(x, x + n - 1, 0.F); });
}

void round_set_up(Setup& at) {
  if (at.count("n") % 64 != 0) std::abort();
  tails<Tail::second>(at);
}

void round_sizes(Race& race) { race.axis("n", {1024, 4096}); }

}  // namespace

NamedRaces races_of_sizes() {
  return {
      {"no_tail", {tails<Tail::second>, round_sizes}},
      {"no_tail_first", {tails<Tail::first>, round_sizes}},
      {"crash_at_odd_sizes", {tails<Tail::fatal>, round_sizes}},
      {"declined_tail", {tails<Tail::declined>, round_sizes}},
      {"round_set_up", {round_set_up, round_sizes}},
      {"only_these",
       {tails<Tail::second>, [](Race& race) { race.axis("n", {1024, 4096}, Values::only_these); }}},
      {"multiples",
       {tails<Tail::second>,
        [](Race& race) { race.axis("n", {1024, 4096}, Values::multiples_of(64)); }}},
      {"lost_term", {lost_term, [](Race& race) { race.axis("n", {1e5, 2e5}); }}}};
}
