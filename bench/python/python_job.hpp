// Calls a race's set-up in Python, and declares what that has made as a set-up in C++ would.
#pragma once

#include <stratbench/bench/python/interpreter.hpp>
#include <stratbench/bench/race/setup.hpp>

#include <map>
#include <set>
#include <string>

namespace stratbench::bench {

class PythonJob {
 public:
  using Json = Interpreter::Json;
  /// For each point whose outputs are known, those that runs write without reading them.
  using FreshOutputs = std::map<std::string, std::set<size_t>>;

  PythonJob(const Interpreter& python, Setup& at, FreshOutputs& fresh_outputs);
  PythonJob(const PythonJob&) = delete;
  PythonJob& operator=(const PythonJob&) = delete;
  ~PythonJob();

  /// Gives the job the lifetime of the declarations.
  static void declare(const Interpreter& python, Setup& at, FreshOutputs& fresh_outputs);

 private:
  void add_array(const Json& array);
  void add_variant(const Json& given, bool answers_on_host, Setup& at);
  void add_rule(const Json& rule);
  void complete();
  [[nodiscard]] std::set<size_t> outputs_that_need_no_values(const checking::Source& source) const;
  void run(const checking::Source& source, const std::set<size_t>& zeroed) const;
  void collect(Side side) const;

  const Interpreter& python_;
  Declarations& declared_;
  FreshOutputs& fresh_outputs_;
  Json address_;
  /// For each output, what `at.tolerance` calls it.
  std::map<const checking::Array*, std::string> selectors_;
};

}  // namespace stratbench::bench
