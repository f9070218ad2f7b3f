// Races whose set-ups read files, print, exit and crash. See named_races.hpp.
#include <chrono>
#include <csignal>
#include <cstdio>
#include <numeric>
#include <thread>

#include "../check/named_races.hpp"

namespace {

using stratbench::Race;

void add_sum(Setup& at, const std::vector<float>& values, const char* name = "cpu_sum") {
  const float* const x = at.on_host(at.input(values));
  float* const y = at.on_host(at.output<float>(1));
  at.variant(name, [=, count = values.size()] { *y = std::accumulate(x, x + count, 0.F); });
}

void reads_bytes(Setup& at) {
  const std::vector<unsigned char> bytes(at.input_file().begin(), at.input_file().end());
  add_sum(at, {bytes.begin(), bytes.end()});
}

void axes(Setup& at) {
  add_sum(at, {1, static_cast<float>(at.number("share") + at.number("gain") + at.count("n"))});
}

void add_axes(Race& race) {
  race.axis("share", {0.0, 1.0});
  race.axis("gain", std::vector<float>{1, 4});
  race.axis("n", std::vector<size_t>{1, 2});
  race.axis("layout", std::vector<std::string>{"rows", "columns"});
}

void prints(Setup& at) {
  std::printf("Reading the mesh\nwith no end of line");
  std::fputs("On standard error\n", stderr);
  add_sum(at, random_floats(10));
}

template <size_t From>
void exits(Setup& at) {
  if (at.count("n") >= From) {
    std::puts("The mesh is missing");
    std::exit(0);
  }
  add_sum(at, random_floats(10));
}

void crashes(Setup& at) {
  const float* const x = at.on_host(at.input(random_floats(1)));
  float* const y = at.on_host(at.output<float>(1));
  at.variant("cpu_crashes", [] { std::raise(SIGSEGV); });
  at.variant("cpu_right", [=] { *y = *x; });
  for (const char* const name : {"cpu_wrong_a", "cpu_wrong_b"}) at.variant(name, [=] { *y = -*x; });
}

void plans_first(Setup& at) {
  using std::chrono::milliseconds;
  const float* const x = at.on_host(at.input(random_floats(1)));
  float* const y = at.on_host(at.output<float>(1));
  at.variant("cpu_plain", [=] { std::this_thread::sleep_for(milliseconds(2)), *y = *x; });
  at.variant("cpu_planned", [=] {
    static bool has_plan = false;
    if (!std::exchange(has_plan, true)) std::this_thread::sleep_for(milliseconds(400));
    *y = *x;
  });
}

void some_sizes(Race& race) { race.axis("n", {1, 2, 3, 4}, stratbench::Values::only_these); }

}  // namespace

int main(int argc, char** argv) {
  return run_named_race(
      {{"reads_bytes", {reads_bytes, [](Race& race) { race.takes_input(); }}},
       {"axes", {axes, add_axes}},
       {"prints", {prints, some_sizes}},
       {"exits_at_once", {exits<1>, some_sizes}},
       {"exits_later", {exits<3>, some_sizes}},
       {"crashes", {crashes, some_sizes}},
       {"plans_first", {plans_first, [](Race& race) { race.axis("n", {10, 20}); }}}},
      argc, argv);
}
