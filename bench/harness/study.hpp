// What a study declares. All but the code travels in its result file, so Python needs no list of
// studies. `race` (race.cuh) fills in the strategies, and `run_study` is the whole of `main`.
#pragma once

#include <stratbench/bench/harness/axis.hpp>
#include <stratbench/core/strategy.hpp>

#include <cuda_runtime_api.h>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace stratbench::bench {

/// The least that any strategy must do at a point. The floor is drawn from it.
struct Work {
  double units = 1;           ///< Of Study::unit, in one job.
  double resident_bytes = 0;  ///< Data on the device. If it fits in L2 there is no floor.
  double device_bytes = 0;
  double bytes_to_host = 0;
  double bytes_to_device = 0;
  double double_flops = 0;
  double float_flops = 0;
  /// If so, output with gaps has paid for them, and competes with the rest.
  bool includes_reading_output = false;
};

enum class Side : std::uint8_t { host, device };

constexpr Side side_of(const Info& strategy) {
  return strategy.on_cpu() ? Side::host : Side::device;
}

/// Something that a reader of a point's verdict must know.
struct PointCondition {
  std::string kind;
  std::string message;
};

using Counters = std::map<std::string, double>;

/// How to do many jobs in a row, which a race's variants on the GPU offer. See
/// clock/job_stream.hpp.
struct Repetition {
  using Enqueue = std::function<void(cudaStream_t)>;

  /// Names the code, for the steps that may end the process through no fault of it.
  std::string name;
  /// The job, without the wait that ends a timed run.
  Enqueue job;
  bool uses_default_stream = false;
  /// The GPU's part of the job, for a stream that is capturing. `enqueue` is unset if that cannot
  /// be had.
  struct GpuWork {
    Enqueue enqueue = {};
    bool may_wait = true;
  };
  /// It may run the job, and may throw.
  std::function<GpuWork()> find_gpu_work = {};
  /// Puts back what the next job reads. Unset if the last has changed none of that.
  Enqueue restore = {};
  /// Whether the last job has left the right answer.
  std::function<bool()> is_right = {};
};

/// A constructed strategy, joined to the workload that feeds and checks it.
class StrategyInstance {
 public:
  virtual ~StrategyInstance() = default;
  virtual void reset() = 0;
  virtual void poison() = 0;
  virtual void run(cudaStream_t stream) = 0;
  virtual void check() = 0;
  virtual Counters counters() = 0;
  virtual void solve(cudaStream_t stream) = 0;
  /// Ends later runs after that many passes of their loop. Returns false if that cannot be done.
  virtual bool limit_passes(uint64_t /*passes*/) { return false; }

  /// Users' code is tried in more ways than ours. This comes before its first timed run.
  virtual void examine(cudaStream_t /*stream*/) {}
  /// This comes after its last. It asks `goes_on` before each run that it checks.
  virtual void check_while(cudaStream_t /*stream*/, const std::function<bool()>& /*goes_on*/) {}
  /// A check that launches no kernel, and so can be made while the GPU is full.
  virtual void check_at_once() { check(); }
  virtual std::optional<Repetition> repetition() { return std::nullopt; }
};

/// A study's workload at one point.
class WorkloadAtPoint {
 public:
  virtual ~WorkloadAtPoint() = default;
  [[nodiscard]] virtual Work least_work() const = 0;
  [[nodiscard]] virtual bool checks_every_run() const = 0;
  [[nodiscard]] virtual bool run_returns_whole_answer() const { return false; }
  [[nodiscard]] virtual bool can_limit_passes() const { return false; }
  /// What the check has found or has lacked. The point's verdict then says so.
  [[nodiscard]] virtual std::vector<PointCondition> conditions() const { return {}; }
  /// Puts the inputs in place, and returns the call that pays the strategy's own one-off costs.
  virtual std::function<std::unique_ptr<StrategyInstance>()> prepare(const Info& strategy,
                                                                     int setting) = 0;
};

/// A picture or table of the report. Axes that it does not name become panels.
struct Figure {
  std::string kind;
  std::string x;
  std::string y;
  std::string strategy;
  std::vector<std::string> names;

  static Figure time(const std::string& x) { return {"time", x, "", "", {}}; }
  static Figure time_per_unit(const std::string& x) { return {"time_per_unit", x, "", "", {}}; }
  static Figure throughput(const std::string& x) { return {"throughput", x, "", "", {}}; }
  static Figure winners(const std::string& x, const std::string& y) {
    return {"winners", x, y, "", {}};
  }
  /// Time above each of these counters.
  static Figure counters(const std::string& x, const std::vector<std::string>& names) {
    return {"counters", x, "", "", names};
  }
  /// One strategy's settings against an axis. A mark is a counter that holds a setting to point
  /// out.
  static Figure knob_map(const std::string& x, const std::string& strategy,
                         const std::vector<std::string>& marks = {}) {
    return {"knob_map", x, "", strategy, marks};
  }
  /// Latency, peak throughput, and the sizes that reach 50% and 90% of the peak.
  static Figure saturation(const std::string& x) { return {"saturation", x, "", "", {}}; }
  /// For each of these strategies, its time as a fixed cost plus a cost for each step along the
  /// axis, and the size and the number of uses from which it beats the baseline.
  static Figure costs(const std::string& x, const std::vector<std::string>& strategies) {
    return {"costs", x, "", "", strategies};
  }
  /// Each strategy's time beside the share of a core that it keeps busy.
  static Figure cpu_time(const std::string& x) { return {"cpu_time", x, "", "", {}}; }
  /// What each strategy gains when only this axis goes from one value to another.
  static Figure gain(const std::string& axis, const std::string& from, const std::string& to) {
    return {"gain", axis, "", "", {from, to}};
  }
  /// At each point, what the second strategy of each pair gains over the first. The two of a pair
  /// should differ in one thing only.
  static Figure pairs(const std::vector<std::string>& strategies) {
    return {"pairs", "", "", "", strategies};
  }
};

/// Points and knob settings in the syntax of --set: "sites=100,1e4 block=128,256" is the product
/// of its lists. Axes left out take their presets, and knobs left out take Study::tuning.
using Sweep = std::vector<std::string>;

/// Where a study stands in a report. A user's own studies come first.
struct Placing {
  std::string topic;
  int rank = 0;

  static Placing loops_and_launches(int place) { return {"Loops and launches", 100 + place}; }
  static Placing moving_data(int place) { return {"Moving data", 200 + place}; }
  static Placing inside_the_kernel(int place) { return {"Inside the kernel", 300 + place}; }
  static Placing prices(int place) { return {"Prices", 400 + place}; }
};

struct Study {
  std::string name;
  std::string question;
  std::string baseline;  ///< Empty for a price list, which has no winner.
  std::string unit;      ///< What Work::units counts, in the singular.
  std::vector<Axis> axes;
  Sweep quick{""};
  Sweep standard{""};
  Sweep full;          ///< Beyond the standard sweep.
  std::string tuning;  ///< Settings tried by every strategy that has the knob.
  std::vector<Figure> figures;

  /// Checks an input file, and returns the axes that it fixes. Unset if the study reads none.
  std::function<std::string(const Input&)> read_input;
  /// The file of --input, if the study had to read it before it could be declared.
  std::shared_ptr<const Input> input;
  /// Roughly the host memory that a point takes, so that it is skipped rather than killed.
  std::function<double(const Point&)> host_bytes;
  /// Throws BadInput for values that are each allowed but too much together.
  std::function<void(const Point&)> check_limits;

  struct Workload {
    std::function<bool(const Point&)> applies;
    std::function<std::unique_ptr<WorkloadAtPoint>(const Point&)> build;
  };
  std::vector<Workload> workloads;
  std::vector<Info> strategies;
  /// How the strategies were compiled. `race` sets these.
  bool host_code_unoptimised = false;
  bool device_code_debuggable = false;
  /// The axis, if any, with which the room that strategies need grows. One that throws TooLarge
  /// then says up to which value it applies, and that value is measured too.
  std::string size_axis;
  /// Makes samples long enough for the host's CPU clock, however coarse that is.
  bool compares_cpu_time = false;
  Placing placing;

  /// Set for a race, and for a user's problem in a pattern.
  struct UsersCode {
    /// Those that the user wrote.
    std::set<std::string> strategies;
    /// For each strategy that is the graph of another, that other.
    std::map<std::string, std::string> graphs;
    /// For each strategy that runs through a header of ours, that header.
    std::map<std::string, std::string> files;
    /// Ends the message of a failure at an odd size.
    std::string how_to_limit_sizes;
  };
  std::optional<UsersCode> users_code;
  /// Whether the build left out the types that no default sweep uses. See `add_rare_types`.
  bool lacks_rare_types = false;

  void add_missing(const Axis& wanted) {
    const auto same = [&](const Axis& axis) { return axis.name == wanted.name; };
    if (std::none_of(axes.begin(), axes.end(), same)) axes.push_back(wanted);
  }

  [[nodiscard]] std::unique_ptr<WorkloadAtPoint> workload_at(const Point& point) const {
    for (const Workload& workload : workloads) {
      if (workload.applies(point)) return workload.build(point);
    }
    throw Unsupported("no workload was compiled for this point");
  }
};

/// Adds the workloads in the study's rare_types.cu, which no default sweep uses. A build may leave
/// that file out, to save time. `stratbench` then builds it when a point needs it.
void add_rare_types(Study& study);

/// Reads the command line, does what it asks, and returns the exit status.
int run_study(const Study& study, int argc, char** argv);
/// The same, for a study that can be declared only once the GPU is chosen, or known to be absent.
int run_study(const std::function<Study(bool has_gpu, const std::string& input_path)>& declare,
              int argc, char** argv);

}  // namespace stratbench::bench
