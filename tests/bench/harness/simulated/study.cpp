// A study whose strategies only move a made-up clock. The whole harness runs on it unchanged, so
// thousands of races with a known truth take seconds, and repeat exactly.
#include "../made_up_clock.hpp"

#include <stratbench/bench/harness/race.cuh>
#include <stratbench/bench/harness/split_mix.hpp>

#include <cmath>
#include <cstdlib>
#include <utility>

using namespace stratbench;
using namespace stratbench::bench;

namespace {

class Noise : public WorkloadDefaults {
 public:
  explicit Noise(const Point& point)
      : point_(point), random_(SplitMix::for_item(point.count("trial"), point.count("size"))) {
    if (point.count("size") % point.count("multiple") != 0) throw BadInput("not a multiple");
  }

  Noise* job(const Info& /*strategy*/) { return this; }
  static Work least_work() { return {}; }
  template <class Strategy>
  void poison(Strategy& /*strategy*/) {}
  template <class Strategy>
  void check(Strategy& /*strategy*/) {}

  [[nodiscard]] double axis(const char* name) const { return point_.number(name); }

  /// Takes this many times the usual run, and noise.
  void take(double multiple) {
    const double seconds = 1e-3 * axis("milliseconds") * multiple * std::exp(next_logarithm());
    elapsed_ += multiple;
    made_up_clock::nanoseconds += std::llround(1e9 * seconds);
  }

 private:
  double normal() {
    const double radius = std::sqrt(-2 * std::log(1 - random_.uniform()));
    return radius * std::cos(2 * M_PI * random_.uniform());
  }

  double next_logarithm() {
    const double spread = axis("spread");
    const double jitter = spread * normal();
    if (point_.is("noise", "two_humps")) return jitter + (random_.uniform() < 0.5 ? M_LN2 : 0);
    if (point_.is("noise", "outliers")) return jitter + (random_.uniform() < 2.0 / 9 ? M_LN10 : 0);
    if (point_.is("noise", "heavy_tail")) return std::min(std::abs(jitter / normal()), 5.0);
    // These two are shared by all strategies: the machine wanders, or slows and then recovers.
    if (point_.is("noise", "wandering")) return jitter + (wandered_ += spread * normal());
    if (point_.is("noise", "drifting"))
      return jitter + 0.5 * std::sin(elapsed_ / 25 + axis("trial"));
    return jitter;
  }

  Point point_;
  SplitMix random_;
  double elapsed_ = 0;
  double wandered_ = 0;
};

#define STRATEGY(Type, name, gives_up, multiple)                           \
  struct Type {                                                            \
    static constexpr Info info{name, #multiple, needs::nothing, gives_up}; \
    explicit Type(Noise* the_noise) : noise(the_noise) {}                  \
    void run(cudaStream_t) const { noise->take(multiple); }                \
    Noise* noise;                                                          \
  }

STRATEGY(Baseline, "cpu_baseline", gives_up::nothing, 50);
STRATEGY(Gapped, "cpu_gapped", gives_up::nothing, noise->axis("gap"));
STRATEGY(EqualA, "cpu_equal_a", gives_up::nothing, 1);
STRATEGY(EqualB, "cpu_equal_b", gives_up::nothing, 1);
STRATEGY(EqualC, "cpu_equal_c", gives_up::nothing, 1);
STRATEGY(EqualD, "cpu_equal_d", gives_up::nothing, 1);
STRATEGY(Far, "cpu_far", gives_up::nothing, 20);
STRATEGY(Growing, "cpu_growing", gives_up::nothing, noise->axis("size") / 3000);
STRATEGY(Unordered, "cpu_unordered", gives_up::order, 0.2);

struct SlowStart {
  static constexpr Info info{"cpu_slow_start", "Loads a library in its first run"};
  explicit SlowStart(Noise* the_noise) : noise(the_noise) {}
  void run(cudaStream_t) { noise->take(std::exchange(multiple, 0.01)); }
  Noise* noise;
  double multiple = 100;
};

struct Cramped {
  static constexpr Info info =
      for_problems_with("a small table", {"cpu_cramped", "The quickest, up to a size of 5000"});
  explicit Cramped(Noise* the_noise) : noise(the_noise) {
    const auto needed = static_cast<size_t>(4 * noise->axis("size"));
    if (needed > 20000) throw TooLarge("the table does not fit", needed, 20000);
  }
  void run(cudaStream_t) const { noise->take(0.1); }
  Noise* noise;
};

/// Settings up to 8 are all as quick as the equal strategies, and larger ones are slower.
struct Tuned {
  static constexpr Info info{
      "cpu_tuned", "", needs::nothing, gives_up::nothing, {"knob", 1, 1, 99}};
  Tuned(Noise* the_noise, int the_setting) : noise(the_noise), setting(the_setting) {}
  void run(cudaStream_t) const { noise->take(std::max(setting / 8.0, 1.0)); }
  Noise* noise;
  int setting;
};

}  // namespace

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  // The probes of a GPU run for a set time, which would never pass on the made-up clock.
  setenv("CUDA_VISIBLE_DEVICES", "", 1);
  made_up_clock::is_kept = true;
  Study study;
  study.name = "simulated";
  study.question = "Does the whole procedure find a planted truth?";
  study.baseline = "cpu_baseline";
  study.unit = "run";
  study.axes = {
      Axis::count("size", "cpu_growing is level with the equal ones at 3000", 1000, 1, 1e9),
      Axis::count("multiple", "Other sizes are refused", 1, 1, 1000).optional(),
      Axis::count("trial", "The seed", 0, 0, 1e6).optional(),
      Axis::choice("noise", "Its shape",
                   {"normal", "two_humps", "outliers", "heavy_tail", "wandering", "drifting"})
          .optional(),
      Axis::real("spread", "The noise's scale", 0.02, 0, 1).optional(),
      Axis::real("gap", "The time of cpu_gapped over that of the equal ones", 1.1, 0.01, 100)
          .optional(),
      Axis::real("milliseconds", "The time of the equal ones", 3, 0.001, 1000).optional()};
  study.size_axis = "size";
  study.figures = {Figure::time("size")};
  race<Noise>(study, StrategyList<Baseline, Gapped, EqualA, EqualB, EqualC, EqualD, Far, Growing,
                                  Unordered, SlowStart, Tuned, Cramped>{});
  return run_study(study, argc, argv);
}
