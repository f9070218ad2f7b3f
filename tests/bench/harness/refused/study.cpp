// A study whose strategy meets the CUDA error that the axis names, so that a test can inject any.
#include <stratbench/bench/harness/race.cuh>

using namespace stratbench;
using namespace stratbench::bench;

namespace {

struct Refused {
  static constexpr Info info{"cpu_refused", "Meets the error"};
  explicit Refused(cudaError_t injected) : error(injected) {}
  void run(cudaStream_t) const { throw_on_error(error, "the call"); }
  cudaError_t error;
};

struct OnGpu : Refused {
  static constexpr Info info{"gpu_refused", "The same, where there is a GPU"};
  using Refused::Refused;
};

class Injection : public WorkloadDefaults {
 public:
  explicit Injection(const Point& point) : error_(static_cast<cudaError_t>(point.count("error"))) {}

  [[nodiscard]] cudaError_t job(const Info&) const { return error_; }
  static Work least_work() { return {1}; }

  // The job has no output. The tests read what became of the case.
  template <class Strategy>
  void poison(Strategy&) {}
  template <class Strategy>
  void check(Strategy&) {}

 private:
  cudaError_t error_;
};

}  // namespace

int main(int argc, char** argv) {
  Study study;
  study.name = "refused";
  study.question = "What happens when CUDA refuses a call?";
  study.baseline = "cpu_refused";
  study.unit = "call";
  study.axes = {Axis::count("error", "A cudaError_t", 0, 0, 999)};
  study.standard = {""};
  race<Injection>(study, StrategyList<Refused, OnGpu>{});
  return run_study(study, argc, argv);
}
