// A race whose one variant takes as many microseconds as the end of the program's name says. It is
// built as a Makefile would build it, with no list of its sources.
#include <stratbench/bench/harness/clock/stopwatch.hpp>
#include <stratbench/race.cuh>

#include <cstdlib>
#include <cstring>

int main(int argc, char** argv) {
  const char* const suffix = std::strrchr(argv[0], '_');
  const double seconds = 1e-6 * std::strtod(suffix != nullptr ? suffix + 1 : "1", nullptr);
  return stratbench::Race("paced").run(argc, argv, [=](stratbench::Setup& at) {
    const float* const x = at.on_host(at.input(stratbench::random_floats(1)));
    float* const y = at.on_host(at.output<float>(1));
    at.variant("cpu_waits", {"laps", {1, 2}}, [=](int laps) {
      for (const stratbench::bench::Stopwatch waiting; waiting.seconds() < laps * seconds;) *y = *x;
    });
  });
}
