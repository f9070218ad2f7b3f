// The harness's way to Python. python/stratbench/racing/answers.py is the other end.
//
// All goes as JSON, but for the calls that are timed. Those are C functions of a knob's setting,
// which return 0, or else leave an exception to be asked for.
#pragma once

#include <nlohmann/json.hpp>

#include <cstdint>

namespace stratbench::bench {

class Interpreter {
 public:
  using Json = nlohmann::json;
  /// The answer lasts until the next question.
  using Answer = const char* (*)(const char* question);

  explicit Interpreter(Answer answer) : answer_(answer) {}

  /// Throws what Python has raised.
  Json ask(const char* what, const Json& arguments = Json::object()) const;
  /// `function` is an address that Python has given.
  void call(uintptr_t function, int setting, bool has_gpu) const;

 private:
  Answer answer_;
};

template <class Pointer>
Pointer as_pointer(uintptr_t address) {
  return reinterpret_cast<Pointer>(address);  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace stratbench::bench
