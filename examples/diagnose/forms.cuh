// What the programs in this folder share. Each does one job in several forms: `slow`, as it might
// first be written, and others that are named after the changes of `stratbench diagnose`.
//
//   nvcc -O3 -g -arch=native -I"$(stratbench include-dir)" sum_and_decide.cu -o sum_and_decide
//   stratbench diagnose -- ./sum_and_decide slow
//   ./sum_and_decide check_every+graph
#pragma once

#include <stratbench/core/buffer.hpp>
#include <stratbench/core/graph.hpp>
#include <stratbench/core/stream.hpp>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <map>
#include <string>
#include <vector>

using stratbench::DeviceBuffer;
using stratbench::Graph;
using stratbench::PinnedBuffer;
using stratbench::Stream;

/// Every form of a program prints the same answer.
struct Outcome {
  double answer;
  int passes;
  double microseconds;
};

/// Starts once the GPU has done the set-up, and stops once it has done the loop.
class Stopwatch {
 public:
  [[nodiscard]] double microseconds() const {
    return std::chrono::duration<double, std::micro>(when_idle() - start_).count();
  }

 private:
  static std::chrono::steady_clock::time_point when_idle() {
    STRATBENCH_CHECK(cudaDeviceSynchronize());
    STRATBENCH_CHECK(cudaGetLastError());
    return std::chrono::steady_clock::now();
  }

  std::chrono::steady_clock::time_point start_ = when_idle();
};

/// Runs each form that is named, in turn.
inline int run_form(int argc, char** argv, const std::map<std::string, Outcome (*)()>& forms) {
  const std::vector<std::string> named(argv + 1, argv + argc);
  const auto is_unknown = [&](const std::string& name) { return forms.count(name) == 0; };
  if (named.empty() || std::any_of(named.begin(), named.end(), is_unknown)) {
    std::fprintf(stderr, "Name some of these forms:");
    for (const auto& form : forms) std::fprintf(stderr, " %s", form.first.c_str());
    std::fprintf(stderr, "\n");
    return 2;
  }
  try {
    for (const std::string& name : named) {
      const Outcome outcome = forms.at(name)();
      std::printf("The answer is %.9g, after %d passes of %.2f us.\n", outcome.answer,
                  outcome.passes, outcome.microseconds / outcome.passes);
    }
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
