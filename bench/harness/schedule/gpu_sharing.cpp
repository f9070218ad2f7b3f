#include <stratbench/bench/harness/schedule/gpu_sharing.hpp>

#include <algorithm>

namespace stratbench::bench {
namespace {

bool asks_for(const Study& study, const Point& point, const char* name, const char* value) {
  return std::any_of(study.axes.begin(), study.axes.end(), [&](const Axis& axis) {
    return axis.is_from_harness && axis.name == name && point.is(name, value);
  });
}

}  // namespace

Study with_sharing_axes(Study study) {
  for (Axis axis :
       {Axis::choice("neighbour", "Other work on the GPU", {"none", "compute", "copy"}).optional(),
        Axis::choice("priority", "Priority of the job's stream", {"normal", "high"}).optional()}) {
    const auto has_such_knob = [&](const Info& strategy) {
      return strategy.knob.name != nullptr && axis.name == strategy.knob.name;
    };
    axis.is_from_harness = true;
    if (std::none_of(study.strategies.begin(), study.strategies.end(), has_such_knob)) {
      study.add_missing(axis);
    }
  }
  return study;
}

GpuSharing::GpuSharing(const Harness& usual, const Point& point) : harness_(usual) {
  if (!usual.machine.gpu) return;
  // A run that the neighbour starves must still have time to end alone before its deadline.
  const double most_seconds = usual.options.deadline_seconds / 3;
  if (asks_for(usual.study, point, "neighbour", "compute")) {
    harness_.neighbour = &neighbour_.emplace(Neighbour::Kind::compute, most_seconds);
  } else if (asks_for(usual.study, point, "neighbour", "copy")) {
    harness_.neighbour = &neighbour_.emplace(Neighbour::Kind::copy, most_seconds);
  }
  if (asks_for(usual.study, point, "priority", "high")) {
    int lowest = 0;
    int highest = 0;
    STRATBENCH_CHECK(cudaDeviceGetStreamPriorityRange(&lowest, &highest));
    STRATBENCH_CHECK(
        cudaStreamCreateWithPriority(&harness_.stream, cudaStreamNonBlocking, highest));
    urgent_stream_.reset(harness_.stream);
  }
}

}  // namespace stratbench::bench
