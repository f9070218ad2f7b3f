// One way of doing a race's job, as the user declared it.
#pragma once

#include <stratbench/core/strategy.hpp>

#include <cuda_runtime_api.h>

#include <functional>
#include <string>
#include <utility>
#include <vector>

namespace stratbench {

/// A knob and the values to try, such as {"block", {128, 256, 512}}.
struct Settings {
  std::string knob;
  std::vector<int> values;
};

class Variant {
 public:
  /// Marks it as a library's call. Verdicts give their gain over the best rival. The CPU is one.
  Variant& rival() {
    is_rival = true;
    return *this;
  }

  /// Leaves out the row that races it as a graph.
  Variant& no_graph() {
    also_as_graph = false;
    return *this;
  }

  Variant& skip_if(bool condition, std::string reason) {
    if (condition) why_skipped = std::move(reason);
    return *this;
  }

  using Enqueue = std::function<void(cudaStream_t)>;

  std::string name;
  std::string description;
  Settings settings;
  /// The user's own code.
  std::function<void(cudaStream_t, int setting)> call;
  /// If set, builds the job round that code, and pays its one-off costs.
  std::function<Enqueue(const Enqueue& call, int setting)> build;
  /// Added to the message of a wrong answer.
  std::string advice;
  std::string why_skipped;
  unsigned needs = needs::nothing;
  bool on_cpu = false;
  bool is_rival = false;
  bool also_as_graph = true;
  /// Whether `build` captures the code in a graph.
  bool is_captured = false;
};

}  // namespace stratbench
