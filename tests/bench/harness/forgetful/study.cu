// Strategies that return before their work is done, beside some that only seem to. The job is a
// chain of kernels that each spin for a while, and then mark their place in the output.
#include <stratbench/bench/harness/parallel.hpp>
#include <stratbench/bench/harness/race.cuh>
#include <stratbench/core/graph.hpp>
#include <stratbench/core/launch.cuh>
#include <stratbench/core/mailbox.cuh>

using namespace stratbench;
using namespace stratbench::bench;

namespace {

struct Job {
  int* marks;
  int kernels;
  uint64_t nanoseconds;
  bool each_marks_all;  ///< The answer is then right long before the work is done.
};

__device__ void spin(uint64_t nanoseconds) {
  if (nanoseconds > 0) spin_for(nanoseconds, [] { return false; });
}

__global__ void mark(Job job, int place) {
  spin(job.nanoseconds);
  for (int i = 0; i < job.kernels; ++i) {
    if (i == place || job.each_marks_all) job.marks[i] = i;
  }
}

__global__ void reply_and_linger(Mailbox<int>::Reply reply, uint64_t nanoseconds) {
  reply.send(1);
  spin(nanoseconds);
}

__global__ void copy_marks(Job to, const int* from) {
  for (int i = 0; i < to.kernels; ++i) to.marks[i] = from[i];
}

/// As old code does, it does not look at the launches' errors.
void enqueue(const Job& job, cudaStream_t stream, int first = 0, int spared = 0) {
  for (int place = first; place < job.kernels - spared; ++place)
    mark<<<1, 1, 0, stream>>>(job, place);
}

struct Chain {
  explicit Chain(const Job& the_job) : job(the_job) {}
  [[nodiscard]] Job into_scratch() const {
    return {scratch.data(), job.kernels, job.nanoseconds, job.each_marks_all};
  }

  Job job;
  Stream own;
  DeviceBuffer<int> scratch = DeviceBuffer<int>::zeroed(job.kernels);
  Mailbox<int> mailbox;
  int runs = 0;
};

#define STRATEGY(Type, name, ...)                                   \
  struct Type : Chain {                                             \
    static constexpr Info info{name, ""};                           \
    using Chain::Chain;                                             \
    void run([[maybe_unused]] cudaStream_t stream) { __VA_ARGS__; } \
  }

STRATEGY(Waits, "waits", enqueue(job, stream); wait(stream));
STRATEGY(WaitsOnOwn, "waits_on_own_stream", enqueue(job, own); wait(own));
STRATEGY(WaitsOnDefault, "waits_on_default_stream", enqueue(job, nullptr); wait(nullptr));
STRATEGY(AnswersEarly, "answers_early", enqueue(job, stream);
         launch(reply_and_linger, {}, stream, mailbox.expect(), 0); mailbox.receive(stream));
STRATEGY(Lingers, "answers_and_lingers", enqueue(job, stream);
         launch(reply_and_linger, {}, stream, mailbox.expect(), 2'000'000);
         mailbox.receive(stream));

STRATEGY(Forgets, "forgets_to_wait", enqueue(job, stream));
STRATEGY(ForgetsLast, "forgets_the_last", enqueue(job, stream, 0, 1); wait(stream);
         enqueue(job, stream, job.kernels - 1));
STRATEGY(LastOnOwn, "forgets_the_last_in_own_stream", enqueue(job, stream, 0, 1); wait(stream);
         enqueue(job, own, job.kernels - 1));
STRATEGY(ForgetsLater, "forgets_after_a_while", enqueue(job, stream); if (++runs < 5) wait(stream));
STRATEGY(OnDefault, "forgets_default_stream", enqueue(job, nullptr); wait(stream));
STRATEGY(OnPerThread, "forgets_per_thread_stream", enqueue(job, cudaStreamPerThread); wait(stream));
STRATEGY(OnOwn, "forgets_own_stream", enqueue(job, own); wait(stream));

STRATEGY(OutOfOrder, "copies_out_of_order", zero_async(scratch.data(), job.kernels, nullptr);
         enqueue(into_scratch(), nullptr);
         copy_async(job.marks, scratch.data(), job.kernels, stream); wait(stream));
STRATEGY(CapturesInRun, "graph_in_each_run",
         Graph::capture([&](cudaStream_t) { enqueue(job, nullptr); }).launch(stream);
         wait(stream));

enum class Capture { right, empty, partial };

template <Capture Which>
struct Replays : Chain {
  static constexpr Info info{Which == Capture::right   ? "waits_for_graph"
                             : Which == Capture::empty ? "graph_empty"
                                                       : "graph_partial",
                             ""};

  // The partial graph holds only the last copy, and the default stream fills its scratch once.
  explicit Replays(const Job& the_job) : Chain(the_job) {
    cudaGraph_t graph = nullptr;
    STRATBENCH_CHECK(cudaStreamBeginCapture(own, cudaStreamCaptureModeGlobal));
    enqueue(Which == Capture::partial ? into_scratch() : job,
            Which == Capture::right ? cudaStream_t{own} : nullptr);
    if (Which == Capture::partial) copy_marks<<<1, 1, 0, own>>>(job, scratch.data());
    STRATBENCH_CHECK(cudaStreamEndCapture(own, &graph));
    const Owned<cudaGraph_t, cudaGraphDestroy> owner(graph);
    cudaGraphExec_t made = nullptr;
    STRATBENCH_CHECK(cudaGraphInstantiate(&made, graph, 0));
    executable.reset(made);
  }

  void run(cudaStream_t stream) {
    STRATBENCH_CHECK(cudaGraphLaunch(executable.get(), stream));
    wait(stream);
  }

  Owned<cudaGraphExec_t, cudaGraphExecDestroy> executable;
};

struct OnCpu {
  static constexpr Info info{"cpu_nothing", "Shows the conditions that need no GPU"};
  explicit OnCpu(const Job&) {}
  void run(cudaStream_t) {}
};

class Marks : public WorkloadDefaults {
 public:
  explicit Marks(const Point& point) : point_(point), kernels_(point.count("kernels")) {}

  Job job(const Info& strategy) {
    if (strategy.on_cpu()) return {};
    if (pinned_.size() == 0) pinned_ = PinnedBuffer<int>(kernels_);
    if (device_.size() == 0) device_ = DeviceBuffer<int>(kernels_);
    return {on_host() ? pinned_.data() : device_.data(), static_cast<int>(kernels_),
            1000 * point_.count("microseconds"), point_.is("marks", "all")};
  }

  Work least_work() const {
    return {1, point_.number("claimed_resident"), point_.number("claimed_traffic")};
  }

  template <class Strategy>
  void poison(Strategy&) {
    if (Strategy::info.on_cpu()) return;
    on_host() ? pinned_.fill_bytes(kPoison) : device_.fill_bytes(kPoison);
  }

  template <class Strategy>
  void check(Strategy&) {
    if (Strategy::info.on_cpu()) return;
    if (!on_host()) pinned_.assign(device_.data());
    for (size_t i = 0; i < kernels_; ++i) expect_equal(pinned_[i], i, "mark ", i);
  }

 private:
  bool on_host() const { return point_.is("output", "host"); }

  Point point_;
  size_t kernels_;
  PinnedBuffer<int> pinned_;
  DeviceBuffer<int> device_;
};

}  // namespace

int main(int argc, char** argv) {
  Study study;
  study.name = "forgetful";
  study.question = "Can the clock be fooled?";
  study.baseline = "waits";
  study.unit = "chain";
  study.axes = {Axis::count("kernels", "Length of the chain", 60, 1, 1000),
                Axis::count("microseconds", "Each kernel's spin", 75, 0, 1000),
                Axis::choice("output", "Where the marks are", {"device", "host"}),
                Axis::choice("marks", "What each kernel marks", {"own", "all"}),
                Axis::count("claimed_traffic", "Bytes, untrue", 0, 0, 1e15).optional(),
                Axis::count("claimed_resident", "Bytes, untrue", 0, 0, 1e15).optional()};
  race<Marks>(study,
              StrategyList<OnCpu, Waits, WaitsOnOwn, WaitsOnDefault, Replays<Capture::right>,
                           AnswersEarly, Lingers, Forgets, ForgetsLast, LastOnOwn, ForgetsLater,
                           OnDefault, OnPerThread, OnOwn, OutOfOrder, CapturesInRun,
                           Replays<Capture::empty>, Replays<Capture::partial>>{});
  return run_study(study, argc, argv);
}
