#include <stratbench/bench/trace/gpu_records.hpp>

#include <cxxabi.h>

#include <cstdlib>
#include <memory>
#include <unordered_map>

namespace stratbench::trace {
namespace {

// The serial kind of kernel record would slow every kernel, and see none inside a graph.
constexpr CUpti_ActivityKind kKinds[] = {CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL,
                                         CUPTI_ACTIVITY_KIND_MEMCPY, CUPTI_ACTIVITY_KIND_MEMCPY2,
                                         CUPTI_ACTIVITY_KIND_MEMSET};

// A buffer comes back only when all its work is done. Small ones lose little when a process dies.
constexpr size_t kBufferBytes = size_t{256} << 10U;

class Rows {
 public:
  explicit Rows(Recorder& recorder) : recorder_(recorder) {}

  // Newer versions of these records only add members at their ends.
  void add(const CUpti_Activity* record) {
    if (record->kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL) {
      const auto& kernel = *reinterpret_cast<const CUpti_ActivityKernel9*>(record);
      const uint64_t blocks = uint64_t{1} * kernel.gridX * kernel.gridY * kernel.gridZ;
      add(kernel, WorkKind::kernel, blocks, number_of(kernel.name == nullptr ? "" : kernel.name));
    } else if (record->kind == CUPTI_ACTIVITY_KIND_MEMCPY) {
      const auto& copy = *reinterpret_cast<const CUpti_ActivityMemcpy5*>(record);
      add(copy, way_of(copy.copyKind), copy.bytes, 0,
          copy.srcKind == CUPTI_ACTIVITY_MEMORY_KIND_PAGEABLE ||
              copy.dstKind == CUPTI_ACTIVITY_MEMORY_KIND_PAGEABLE);
    } else if (record->kind == CUPTI_ACTIVITY_KIND_MEMCPY2) {
      const auto& copy = *reinterpret_cast<const CUpti_ActivityMemcpyPtoP4*>(record);
      add(copy, WorkKind::device_copy, copy.bytes);
    } else if (record->kind == CUPTI_ACTIVITY_KIND_MEMSET) {
      const auto& fill = *reinterpret_cast<const CUpti_ActivityMemset4*>(record);
      add(fill, WorkKind::fill, fill.bytes);
    }
  }

 private:
  static WorkKind way_of(int copy_kind) {
    switch (copy_kind) {
      case CUPTI_ACTIVITY_MEMCPY_KIND_HTOD:
      case CUPTI_ACTIVITY_MEMCPY_KIND_HTOA:
        return WorkKind::upload;
      case CUPTI_ACTIVITY_MEMCPY_KIND_DTOH:
      case CUPTI_ACTIVITY_MEMCPY_KIND_ATOH:
        return WorkKind::download;
      default:
        return WorkKind::device_copy;
    }
  }

  template <class Record>
  void add(const Record& record, WorkKind kind, uint64_t size, uint32_t name = 0,
           bool pageable = false) {
    recorder_.add(WorkRow{record.start, record.end, size, record.correlationId, record.streamId,
                          name, static_cast<uint16_t>(record.deviceId), kind, pageable});
  }

  uint32_t number_of(const char* symbol) {
    const std::lock_guard lock(mutex_);
    const auto [entry, is_new] = numbers_.try_emplace(symbol, numbers_.size() + 1);
    if (is_new) {
      // The demangler would take a kernel that is simply called f for the type float.
      const std::unique_ptr<char, void (*)(void*)> name(
          entry->first.rfind("_Z", 0) == 0 ? abi::__cxa_demangle(symbol, nullptr, nullptr, nullptr)
                                           : nullptr,
          std::free);
      recorder_.note("kernel", entry->second, name ? name.get() : symbol);
    }
    return entry->second;
  }

  Recorder& recorder_;
  std::mutex mutex_;
  std::unordered_map<std::string, uint32_t> numbers_;
};

/// It is never destroyed, as buffers still come while the program's static objects are.
Rows* rows = nullptr;

void CUPTIAPI give_buffer(uint8_t** buffer, size_t* bytes, size_t* most_records) {
  *buffer = new uint8_t[kBufferBytes];
  *bytes = kBufferBytes;
  *most_records = 0;
}

void CUPTIAPI take_buffer(CUcontext /*context*/, uint32_t /*stream*/, uint8_t* buffer,
                          size_t /*bytes*/, size_t used) {
  for (CUpti_Activity* record = nullptr;
       cuptiActivityGetNextRecord(buffer, used, &record) == CUPTI_SUCCESS;) {
    rows->add(record);
  }
  delete[] buffer;
}

}  // namespace

CUptiResult start_gpu_records(Recorder& recorder) {
  rows = new Rows(recorder);
  CUptiResult result = cuptiActivityRegisterTimestampCallback(now);
  if (result == CUPTI_SUCCESS) result = cuptiActivityRegisterCallbacks(give_buffer, take_buffer);
  for (const CUpti_ActivityKind kind : kKinds) {
    if (result == CUPTI_SUCCESS) result = cuptiActivityEnable(kind);
  }
  return result;
}

void stop_gpu_records() {
  for (const CUpti_ActivityKind kind : kKinds) cuptiActivityDisable(kind);
}

}  // namespace stratbench::trace
