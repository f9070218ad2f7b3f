// One way of doing a race's job, as the user declared it.
#pragma once

#include <stratbench/core/strategy.hpp>

#include <cuda_runtime_api.h>

#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace stratbench {

namespace bench {
class OwnRuntime;
}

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

  /// For code that copies its own results back: it writes the outputs' `on_host` copies.
  Variant& answers_on_host() {
    writes_on_host = true;
    return *this;
  }

  Variant& skip_if(bool condition, std::string reason) {
    if (condition) why_skipped = std::move(reason);
    return *this;
  }

  using Enqueue = std::function<void(cudaStream_t)>;

  std::string name;
  /// Variants that run the same code of the user's, as a loop's rungs do, have the same word here.
  std::string code;
  std::string description;
  /// The header to ship, if that is not the user's own file.
  std::string file;
  Settings settings;
  /// The user's own code.
  std::function<void(cudaStream_t, int setting)> call;
  /// If set, builds the job round that code, and pays its one-off costs.
  std::function<Enqueue(const Enqueue& call, int setting)> build;
  /// Set for a variant from Python.
  std::shared_ptr<bench::OwnRuntime> own_runtime;
  /// Added to the message of a wrong answer.
  std::string advice;
  std::string why_skipped;
  unsigned needs = needs::nothing;
  bool on_cpu = false;
  /// If not, and it is not on the CPU, it may use any stream, the default one included.
  bool takes_stream = true;
  bool writes_on_host = false;
  bool is_rival = false;
  bool also_as_graph = true;
  /// Whether `build` captures the code in a graph.
  bool is_captured = false;
};

}  // namespace stratbench
