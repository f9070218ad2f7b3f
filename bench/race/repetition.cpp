#include <stratbench/bench/harness/clock/capture_guard.hpp>
#include <stratbench/bench/harness/clock/stopwatch.hpp>
#include <stratbench/bench/harness/clock/unfinished_work.hpp>
#include <stratbench/bench/harness/clock/watchdog.hpp>
#include <stratbench/bench/race/capture.hpp>
#include <stratbench/bench/race/launch_hooks.hpp>
#include <stratbench/bench/race/own_runtime.hpp>
#include <stratbench/bench/race/repetition.hpp>

#include <algorithm>

namespace stratbench::bench {
namespace {

/// Such as a copy to the host, or cudaFree. A capture could not hold it.
bool has_a_wait_that_cannot_be_skipped(const Variant::Enqueue& call, cudaStream_t stream) {
  const auto without_waits = [&] {
    const Detour detour(nullptr);
    call(stream);
  };
  const Stopwatch queueing;
  without_waits();
  const double seconds = queueing.seconds();
  STRATBENCH_CHECK(cudaDeviceSynchronize());
  // A busy host can look like a wait once.
  const auto waits = [&] { return call_on_held_gpu(without_waits, seconds).was_waited_for; };
  const bool seemed_to_wait = waits();
  return seemed_to_wait && waits();
}

/// A copy that the code waited for may go to its stack, which a replay would overwrite.
bool has_only_kernels_and_memsets(cudaGraph_t graph) {
  size_t count = 0;
  STRATBENCH_CHECK(cudaGraphGetNodes(graph, nullptr, &count));
  std::vector<cudaGraphNode_t> nodes(count);
  if (count > 0) STRATBENCH_CHECK(cudaGraphGetNodes(graph, nodes.data(), &count));
  return std::all_of(nodes.begin(), nodes.end(), [](cudaGraphNode_t node) {
    cudaGraphNodeType type{};
    STRATBENCH_CHECK(cudaGraphNodeGetType(node, &type));
    return type == cudaGraphNodeTypeKernel || type == cudaGraphNodeTypeMemset;
  });
}

Repetition::GpuWork gpu_work_of(const Variant& variant, const Variant::Enqueue& call) {
  const bool is_captured_anyway = variant.takes_stream && variant.also_as_graph;
  if (variant.writes_on_host || !(is_captured_anyway || Experiment::can_be_survived())) return {};
  const Stream stream;
  if (!variant.takes_stream && has_a_wait_that_cannot_be_skipped(call, stream)) return {};
  bool waits = false;
  Graph::Description graph;
  with_guarded_captures([&] {
    graph = Graph::record(stream, [&](cudaStream_t capturing) {
      const Detour detour(capturing);
      call(capturing);
      waits = detour.skipped_waits > 0;
    });
  });
  if (waits && !has_only_kernels_and_memsets(graph.get())) return {};
  const Variant::Enqueue gpu_work = [call](cudaStream_t capturing) {
    const Detour detour(capturing);
    call(capturing);
  };
  skip_unless_capture_is_whole(gpu_work, false);
  return {gpu_work, waits};
}

}  // namespace

Repetition repetition_of(const Variant& variant, int setting, const Variant::Enqueue& call,
                         const Variant::Enqueue& graph) {
  if (variant.own_runtime) {
    const auto own_graph = [&variant, setting] {
      if (!variant.also_as_graph) return Repetition::GpuWork{};
      variant.own_runtime->expect_whole_capture(setting);
      return Repetition::GpuWork{variant.own_runtime->captured(setting).add_as_node, false};
    };
    return {variant.name, graph ? graph : call, true, own_graph};
  }
  if (graph)
    return {variant.name, graph, false, [call] { return Repetition::GpuWork{call, false}; }};
  return {variant.name, call, !variant.takes_stream,
          [&variant, call] { return gpu_work_of(variant, call); }};
}

}  // namespace stratbench::bench
