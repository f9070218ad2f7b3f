#include <stratbench/bench/harness/errors.hpp>
#include <stratbench/bench/python/interpreter.hpp>

#include <cuda_runtime_api.h>

namespace stratbench::bench {

Interpreter::Json Interpreter::ask(const char* what, const Json& arguments) const {
  const Json reply = Json::parse(answer_(Json{what, arguments}.dump().c_str()));
  if (reply.contains("answer")) return reply["answer"];
  const auto kind = reply.at("fault").get<std::string>();
  const auto message = reply.at("message").get<std::string>();
  if (kind == "wrong") throw WrongAnswer(message);
  if (kind == "unsupported") throw Unsupported(message);
  if (kind == "memory") throw std::bad_alloc();
  throw std::runtime_error(message);
}

void Interpreter::call(uintptr_t function, int setting, bool has_gpu) const {
  if (as_pointer<int (*)(int)>(function)(setting) == 0) return;
  // To Python, a context that is lost is an exception like any other.
  if (has_gpu) STRATBENCH_CHECK(cudaDeviceSynchronize());
  ask("raise_last");
}

}  // namespace stratbench::bench
