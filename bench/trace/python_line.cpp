// Frames may be read only with Python's global lock, which frameworks give up round their calls.
// The caller must not simply take it again: it may hold a lock of the framework's, for which the
// holder of Python's is waiting. So another thread takes it, and the caller waits only so long.
#include <stratbench/bench/trace/python_line.hpp>
#include <stratbench/bench/trace/quiet_thread.hpp>

#include <dlfcn.h>

#include <chrono>
#include <future>
#include <memory>

namespace stratbench::trace {
namespace {

/// The tracer links no Python, so it looks these up in the program.
template <class Result, class... Arguments>
Result call(const char* function, Arguments... arguments) {
  return reinterpret_cast<Result (*)(Arguments...)>(dlsym(RTLD_DEFAULT, function))(arguments...);
}

struct Release {
  void operator()(void* object) const { call<void>("Py_DecRef", object); }
};
using Object = std::unique_ptr<void, Release>;

Object member(const Object& object, const char* name) {
  return Object(call<void*>("PyObject_GetAttrString", object.get(), name));
}

std::string text_of(const Object& object) {
  const char* const text = object ? call<const char*>("PyUnicode_AsUTF8", object.get()) : nullptr;
  return text == nullptr ? "" : text;
}

bool is_the_users(const std::string& path) {
  return !path.empty() && path.front() != '<' && path.find("/lib/python") == std::string::npos &&
         path.find("-packages/") == std::string::npos;
}

std::string own_line_of(unsigned long thread) {
  void* const current_frames = call<void*>("PySys_GetObject", "_current_frames");
  const Object frames(call<void*>("PyObject_CallNoArgs", current_frames));
  const Object key(call<void*>("PyLong_FromUnsignedLong", thread));
  if (!frames || !key) return {};
  Object frame(call<void*>("PyObject_GetItem", frames.get(), key.get()));
  for (; frame; frame = Object(call<void*>("PyFrame_GetBack", frame.get()))) {
    const Object code(call<void*>("PyFrame_GetCode", frame.get()));
    if (const std::string path = text_of(member(code, "co_filename")); is_the_users(path)) {
      return path + ':' + std::to_string(call<int>("PyFrame_GetLineNumber", frame.get()));
    }
  }
  return {};
}

/// A framework's own thread, as for a backward pass, works for the last thread that had a line.
std::string line_of(unsigned long thread) {
  static unsigned long last_with_a_line = 0;
  std::string line = own_line_of(thread);
  if (!line.empty()) last_with_a_line = thread;
  call<void>("PyErr_Clear");
  return line.empty() ? own_line_of(last_with_a_line) : line;
}

/// An exception that is on its way must survive, and ours must not.
std::string line_with_lock(unsigned long thread) {
  void* pending[3] = {};
  call<void>("PyErr_Fetch", &pending[0], &pending[1], &pending[2]);
  // A collection could run the program's finalisers, and so call CUDA from inside this call.
  const bool was_collecting = call<int>("PyGC_Disable") != 0;
  std::string line = line_of(thread);
  if (was_collecting) call<int>("PyGC_Enable");
  call<void>("PyErr_Restore", pending[0], pending[1], pending[2]);
  return line;
}

}  // namespace

bool is_python() {
  // This function came with Python 3.10, and the others here are older.
  static const bool has_interpreter = dlsym(RTLD_DEFAULT, "PyGC_Disable") != nullptr;
  return has_interpreter;
}

std::string python_line() {
  if (call<int>("Py_IsInitialized") == 0) return {};
  const auto thread = static_cast<unsigned long>(pthread_self());
  if (call<int>("PyGILState_Check") != 0) return line_with_lock(thread);

  const auto promise = std::make_shared<std::promise<std::string>>();
  std::future<std::string> answer = promise->get_future();
  start_quiet_thread([promise, thread] {
    const int state = call<int>("PyGILState_Ensure");
    const std::string line = line_with_lock(thread);
    call<void>("PyGILState_Release", state);
    promise->set_value(line);
  });
  // A busy thread hands the lock over after 5 ms.
  const bool has_come = answer.wait_for(std::chrono::milliseconds(10)) == std::future_status::ready;
  return has_come ? answer.get() : "";
}

}  // namespace stratbench::trace
