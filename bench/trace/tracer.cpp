// The tracer of `stratbench diagnose`. The driver loads it into any program that uses CUDA, since
// CUDA_INJECTION64_PATH names it. These variables direct it:
//
//   STRATBENCH_TRACE_FOLDER      where each process makes a folder for its files
//   STRATBENCH_TRACE_SECONDS     how long to trace, from the first launch or copy
//   STRATBENCH_TRACE_HOST_ONLY   if set, it asks for no records of the GPU, which slow each launch
//
// It stamps the calls itself, which costs less than CUPTI's records of them. A thread writes what
// has been seen many times a second, so a process that dies loses only its last moments.
#include <stratbench/bench/trace/gpu_records.hpp>
#include <stratbench/bench/trace/python_line.hpp>
#include <stratbench/bench/trace/quiet_thread.hpp>
#include <stratbench/bench/trace/sites.hpp>

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <cstring>

namespace stratbench::trace {
namespace {

constexpr std::chrono::milliseconds kWritePeriod(25);

/// A function is traced if its name has one of these. The others count as the host's own code.
constexpr const char* kWords[] = {
    "Launch",     "Memcpy",      "Memset",       "Synchronize",    "Malloc",      "MemAlloc",
    "HostAlloc",  "Free",        "HostRegister", "HostUnregister", "EventRecord", "WaitEvent",
    "EventQuery", "StreamQuery", "BeginCapture", "EndCapture",     "MemPrefetch"};

std::string setting(const char* name) {
  const char* const value = std::getenv(name);
  return value == nullptr ? "" : value;
}

class Tracer {
 public:
  explicit Tracer(const std::string& folder) : recorder_(folder), sites_(recorder_) {
    recorder_.note("process", process_);
    recorder_.note("python", is_python() ? 1 : 0);
    if (const char* const visible = std::getenv("CUDA_VISIBLE_DEVICES")) {
      recorder_.note("visible", 0, visible);
    }
  }

  bool start() {
    CUptiResult result = cuptiSubscribe(&subscriber_, on_call, this);
    if (result == CUPTI_SUCCESS && has_gpu_records_) result = start_gpu_records(recorder_);
    if (result == CUPTI_SUCCESS) {
      listen_to(CUPTI_CB_DOMAIN_RUNTIME_API, CUPTI_RUNTIME_TRACE_CBID_SIZE);
      listen_to(CUPTI_CB_DOMAIN_DRIVER_API, CUPTI_DRIVER_TRACE_CBID_SIZE);
    } else {
      const char* name = "an unknown error";
      cuptiGetResultString(result, &name);
      recorder_.note("fault", result, name);
    }
    return recorder_.write() && result == CUPTI_SUCCESS;
  }

  void write_until_the_end() {
    const double seconds = std::strtod(setting("STRATBENCH_TRACE_SECONDS").c_str(), nullptr);
    for (;;) {
      std::this_thread::sleep_for(kWritePeriod);
      const std::lock_guard lock(writing_);
      if (has_ended_) return;
      const uint64_t first = first_work_;
      const bool is_late =
          seconds > 0 && first != 0 && 1e-9 * static_cast<double>(now() - first) > seconds;
      if (write(0) && !is_late) continue;
      recorder_.note("cut", now());
      cuptiEnableAllDomains(0, subscriber_);
      if (has_gpu_records_) stop_gpu_records();
      write(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
      has_ended_ = true;
    }
  }

  void end() {
    // A forked child has a copy of all this, but not the thread that may hold the lock.
    if (getpid() != process_) return;
    const std::lock_guard lock(writing_);
    if (!has_ended_) write(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
    has_ended_ = true;
  }

 private:
  static uint32_t function_number(CUpti_CallbackDomain domain, CUpti_CallbackId id) {
    return 2 * id + (domain == CUPTI_CB_DOMAIN_DRIVER_API ? 1 : 0);
  }

  void listen_to(CUpti_CallbackDomain domain, uint32_t ids) {
    for (uint32_t id = 1; id < ids; ++id) {
      const char* name = nullptr;
      if (cuptiGetCallbackName(domain, id, &name) != CUPTI_SUCCESS || name == nullptr) continue;
      const auto is_in_name = [&](const char* word) { return std::strstr(name, word) != nullptr; };
      if (std::none_of(std::begin(kWords), std::end(kWords), is_in_name)) continue;
      recorder_.note("function", function_number(domain, id), name);
      cuptiEnableCallback(1, subscriber_, domain, id);
    }
  }

  static void CUPTIAPI on_call(void* tracer, CUpti_CallbackDomain domain, CUpti_CallbackId id,
                               const void* data) {
    if (domain != CUPTI_CB_DOMAIN_RUNTIME_API && domain != CUPTI_CB_DOMAIN_DRIVER_API) return;
    static_cast<Tracer*>(tracer)->stamp(function_number(domain, id),
                                        *static_cast<const CUpti_CallbackData*>(data));
  }

  /// A call of the runtime makes calls of the driver, and only the outermost is kept.
  void stamp(uint32_t function, const CUpti_CallbackData& call) {
    thread_local const auto thread = static_cast<uint32_t>(gettid());
    thread_local int depth = 0;
    thread_local CallRow row{};
    if (call.callbackSite == CUPTI_API_EXIT) {
      if (depth == 0) return;
      if (--depth > 0) return;
      row.end = now();
      recorder_.add(row);
    } else if (depth++ == 0) {
      row = {now(), 0, function, thread, call.correlationId, 0};
      // The symbol is defined only for a launch.
      const bool is_launch = std::strstr(call.functionName, "Launch") != nullptr;
      if (first_work_ == 0 && (is_launch || std::strstr(call.functionName, "Memcpy") != nullptr)) {
        first_work_ = row.start;
      }
      row.site =
          sites_.of_call(function + (is_launch ? reinterpret_cast<uintptr_t>(call.symbolName) : 0));
    }
  }

  bool write(uint32_t flush_flag) {
    if (has_gpu_records_) cuptiActivityFlushAll(flush_flag);
    return recorder_.write();
  }

  const pid_t process_ = getpid();
  const bool has_gpu_records_ = setting("STRATBENCH_TRACE_HOST_ONLY").empty();
  Recorder recorder_;
  Sites sites_;
  CUpti_SubscriberHandle subscriber_ = nullptr;
  std::atomic<uint64_t> first_work_ = 0;
  std::mutex writing_;
  bool has_ended_ = false;
};

/// It is never destroyed, as calls still come while the program's static objects are.
Tracer* tracer = nullptr;

}  // namespace
}  // namespace stratbench::trace

// NOLINTNEXTLINE(readability-identifier-naming): the driver looks for this name.
extern "C" __attribute__((visibility("default"))) int InitializeInjection() {
  using namespace stratbench::trace;
  const std::string folder = setting("STRATBENCH_TRACE_FOLDER");
  if (tracer != nullptr || folder.empty()) return 1;
  tracer = new Tracer(folder);
  if (tracer->start()) {
    std::atexit([] { tracer->end(); });
    start_quiet_thread([] { tracer->write_until_the_end(); });
  }
  return 1;
}
