// A user's problem in a pattern, with strategies of their own that make the usual slips.
#include <stratbench/bench/ensemble/own_problem.cuh>
#include <stratbench/bench/harness/split_mix.hpp>

#include <array>

using namespace stratbench;
using namespace stratbench::bench;

namespace {

/// One pass, which moves each temperature a little, and sums the heat that came in.
struct Warming {
  struct State {
    double heat;
    bool is_done;
  };
  using Sum = double;

  const float* heat;
  float* temperature;
  size_t count;
  float rate = 1e-3F;

  size_t size() const { return count; }
  State start() const { return {0, false}; }
  __host__ __device__ Sum term(size_t i, const State&) const {
    temperature[i] += rate * heat[i];
    return heat[i];
  }
  __host__ __device__ State update(State, Sum sum) const { return {sum, true}; }
  __host__ __device__ bool done(const State& state) const { return state.is_done; }
};

Warming make(const Point& point, Arrays& arrays, size_t number) {
  SplitMix random(number);
  std::vector<float> heat(point.count("cells"));
  std::vector<float> temperature(heat.size());
  for (float& value : heat) value = random.between(-1, 1);
  for (float& value : temperature) value = random.between(290, 310);
  return {arrays.input(heat, "heat"), arrays.output(temperature, "temperature"), heat.size()};
}

enum class Slip { none, sign, input, cache, tail, seldom };

template <Slip Which>
struct Mine {
  static constexpr Info info{
      std::array{"cpu_mine", "cpu_wrong_sign", "cpu_wrong_input", "cpu_wrong_cache", "cpu_no_tail",
                 "cpu_wrong_seldom"}[static_cast<int>(Which)],
      "One of mine"};

  explicit Mine(const ensemble::Job<Warming>& its_job) : job(its_job), states(job.size()) {}

  const Warming::State* run(cudaStream_t) {
    for (size_t number = 0; number < job.size(); ++number) {
      Warming problem = job[number];
      if (Which == Slip::sign) problem.rate *= -1;
      if (Which == Slip::tail) problem.count -= problem.count % 64;
      double heat = 0;
      for (size_t i = 0; i < problem.size(); ++i) heat += problem.term(i, {});
      if (Which != Slip::cache || runs == 0) states[number] = {heat, true};
      if (Which == Slip::input) const_cast<float*>(problem.heat)[0] = 0;
    }
    if (++runs % 50 == 0 && Which == Slip::seldom) states[0].heat = 0;
    return states.data();
  }

  ensemble::Job<Warming> job;
  std::vector<Warming::State> states;
  int runs = 0;
};

}  // namespace

int main(int argc, char** argv) {
  Study study = ensemble::pattern_study("slips");
  study.axes = {Axis::count("cells", "In each problem", 256, 1, 1e6)};
  study.standard = {"cells=256,1024 problems=3"};
  study.axes.push_back(ensemble::problems_axis().only({"3", "1000"}));
  using Raced = Only<Mine<Slip::none>, Mine<Slip::sign>, Mine<Slip::input>, Mine<Slip::cache>,
                     Mine<Slip::tail>, Mine<Slip::seldom>, ensemble::CpuThreads<Warming>,
                     ensemble::BlockEach<Warming>>;
  ensemble::race_problem(
      study, make, [](Warming::State state) { return std::vector{state.heat}; }, {}, Raced{});
  return run_study(study, argc, argv);
}
