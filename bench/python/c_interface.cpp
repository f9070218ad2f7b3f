// The harness as a shared library, which runs a race whose set-up and variants are in Python.
#include <stratbench/bench/harness/output/sources.hpp>
#include <stratbench/bench/python/python_job.hpp>
#include <stratbench/core/graph.hpp>
#include <stratbench/race.cuh>

#include <iostream>

namespace stratbench::bench {
namespace {

Race race_of(const Interpreter::Json& given) {
  Race race(given.at("name"), given.at("question"));
  for (const Interpreter::Json& axis : given.at("axes")) {
    const Interpreter::Json& values = axis.at("values");
    const Values allowed{axis.at("only_these"), axis.at("multiple")};
    if (values.at(0).is_string()) {
      race.axis(axis.at("name"), values.get<std::vector<std::string>>());
    } else if (axis.at("is_whole")) {
      race.axis(axis.at("name"), values.get<std::vector<int64_t>>(), allowed);
    } else {
      race.axis(axis.at("name"), values.get<std::vector<double>>(), allowed);
    }
  }
  return race;
}

}  // namespace

/// Does what a race's `main` does, and returns its exit status.
extern "C" __attribute__((visibility("default"))) int stratbench_run_race(
    int argc, char** argv, Interpreter::Answer answer) {
  const Interpreter python(answer);
  const Interpreter::Json given = python.ask("race");
  measured_sources() = {given.at("source_hash"), given.at("sources")};
  PythonJob::FreshOutputs fresh_outputs;
  const int status = race_of(given).run(
      argc, argv, [&](Setup& at) { PythonJob::declare(python, at, fresh_outputs); });
  std::cout.flush();
  return status;
}

/// A copy of what a framework has captured so far, or null.
extern "C" __attribute__((visibility("default"))) cudaGraph_t
stratbench_copy_capture(cudaStream_t stream) {
  try {
    return Graph::copy_of_capture(stream).release();
  } catch (const CudaError&) {
    cudaGetLastError();
    return nullptr;
  }
}

}  // namespace stratbench::bench
