#include <stratbench/bench/harness/errors.hpp>
#include <stratbench/bench/race/capture.hpp>
#include <stratbench/bench/race/ladder.hpp>
#include <stratbench/core/buffer.hpp>
#include <stratbench/core/launch.cuh>

#include <memory>

namespace stratbench::bench {
namespace {

using Enqueue = Variant::Enqueue;

/// The host's view of the flag.
class FlagCopy {
 public:
  explicit FlagCopy(const DoneFlag& done) : done_(done) {}

  void enqueue_copy(cudaStream_t stream) const {
    STRATBENCH_CHECK(cudaMemcpyAsync(copy_.data(), done_.on_device, done_.bytes,
                                     cudaMemcpyDeviceToHost, stream));
  }

  /// `enqueue_steps` queues that many steps, and then the copy of the flag.
  void repeat(const Enqueue& enqueue_steps, int steps, cudaStream_t stream) const {
    for (size_t taken = 0; taken < done_.most_steps; taken += steps) {
      enqueue_steps(stream);
      wait(stream);
      if (copy_[0] != 0) return;
    }
    throw WrongAnswer(text("the flag is not set after ", done_.most_steps,
                           " steps; to allow more, give at.loop a third argument"));
  }

 private:
  DoneFlag done_;
  PinnedBuffer<uint64_t> copy_ = PinnedBuffer<uint64_t>::zeroed(1);
};

Enqueue check_between(const DoneFlag& done, const Enqueue& step, int steps, bool as_graph) {
  const auto flag = std::make_shared<FlagCopy>(done);
  Enqueue batch = [=](cudaStream_t stream) {
    for (int i = 0; i < steps; ++i) step(stream);
    flag->enqueue_copy(stream);
  };
  if (as_graph) {
    const auto graph =
        std::make_shared<Graph>(capture_or_skip([&] { return Graph::capture(batch); }));
    batch = [=](cudaStream_t stream) { graph->launch(stream); };
  }
  return [=](cudaStream_t stream) { flag->repeat(batch, steps, stream); };
}

__global__ void leave_if_set(DoneFlag done, cudaGraphConditionalHandle condition) {
  for (size_t byte = 0; byte < done.bytes; ++byte) {
    if (static_cast<const char*>(done.on_device)[byte] != 0) cudaGraphSetConditional(condition, 0);
  }
}

Enqueue while_node(const DoneFlag& done, const Enqueue& step) {
  const auto graph = std::make_shared<Graph>(capture_or_skip([&] {
    // A capture that fails is cleaner to undo in a graph of its own than inside a node.
    Graph::capture(step);
    return Graph::capture_loop([&](cudaStream_t stream, cudaGraphConditionalHandle condition) {
      step(stream);
      launch(leave_if_set, {}, stream, done, condition);
    });
  }));
  return [=](cudaStream_t stream) { graph->launch(stream); };
}

}  // namespace

std::vector<Variant> ladder(const DoneFlag& done, const Enqueue& step) {
  std::vector<Variant> rungs;
  const auto add = [&](const char* name, const char* description, auto build) {
    Variant& rung = rungs.emplace_back();
    rung.name = name;
    rung.description = description;
    rung.call = [=](cudaStream_t stream, int) { step(stream); };
    rung.build = build;
    rung.also_as_graph = false;
  };
  add("wait_each", "The host waits for the flag after each step",
      [=](const Enqueue& call, int) { return check_between(done, call, 1, false); });
  for (const bool as_graph : {false, true}) {
    add(as_graph ? "graph_of_steps" : "check_every",
        as_graph ? "A graph of several steps is launched between checks of the flag"
                 : "Several steps are queued between checks of the flag",
        [=](const Enqueue& call, int steps) { return check_between(done, call, steps, as_graph); });
    rungs.back().is_captured = as_graph;
    rungs.back().settings = {"steps", {4, 16, 64}};
    rungs.back().advice =
        "; steps that run after the flag is set must change nothing, so start each kernel with "
        "`if (*done) return;`";
  }
  add("while_graph", "A graph's WHILE node repeats the step until the flag is set",
      [=](const Enqueue& call, int) { return while_node(done, call); });
  rungs.back().is_captured = true;
  rungs.back().needs = needs::conditional_graphs;
  return rungs;
}

}  // namespace stratbench::bench
