// What the harness needs of a variant from Python, besides calling it.
#pragma once

#include <stratbench/bench/python/interpreter.hpp>
#include <stratbench/bench/race/own_runtime.hpp>

#include <map>
#include <string>

namespace stratbench::bench {

class PythonVariant final : public OwnRuntime {
 public:
  /// `address` is the job and the variant's name, as Python knows them.
  PythonVariant(const Interpreter& python, Interpreter::Json address, uintptr_t call, bool has_gpu)
      : python_(python), address_(std::move(address)), call_(call), has_gpu_(has_gpu) {}

  void spoil(int setting, bool as_graph) override;
  void expect_whole_capture(int setting) override;
  Captured captured(int setting) override;

 private:
  [[nodiscard]] Interpreter::Json with(int setting) const;
  void begin_capture(int setting) const;
  [[nodiscard]] std::string why_capture_is_not_whole(int setting) const;

  const Interpreter& python_;
  Interpreter::Json address_;
  uintptr_t call_;
  bool has_gpu_;
  std::map<int, std::string> why_not_whole_;
  std::map<int, Captured> captured_;
};

}  // namespace stratbench::bench
