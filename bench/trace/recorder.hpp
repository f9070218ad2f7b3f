// Keeps what the tracer sees, and appends it to three files in a folder of this process's own.
//
// python/stratbench/diagnosis/recording.py reads them. `calls` and `work` are arrays of the rows
// below, and each line of `notes` is a topic, a number and a text, with tabs between.
#pragma once

#include <cstdint>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

namespace stratbench::trace {

/// Times are nanoseconds of CLOCK_MONOTONIC.
struct CallRow {
  uint64_t start;
  uint64_t end;
  uint32_t function;
  uint32_t thread;
  uint32_t correlation;
  uint32_t site;  ///< 0 if none was taken.
};

enum class WorkKind : uint8_t { kernel, upload, download, device_copy, fill };

struct WorkRow {
  uint64_t start;
  uint64_t end;
  uint64_t size;  ///< A kernel's blocks, and the bytes of other work.
  uint32_t correlation;
  uint32_t stream;
  uint32_t name;
  uint16_t device;
  WorkKind kind;
  bool pageable;
};

static_assert(sizeof(CallRow) == 32 && sizeof(WorkRow) == 40);

uint64_t now();

/// Any thread may use it.
class Recorder {
 public:
  explicit Recorder(const std::string& parent_folder);

  void add(const CallRow& row);
  void add(const WorkRow& row);
  void note(std::string_view topic, uint64_t number, std::string text = {});

  /// Returns false once there is no room for more, on the disk or in the reader's memory.
  bool write();

 private:
  bool append(const char* file, const void* data, size_t bytes) const;

  std::string folder_;
  std::mutex mutex_;
  std::vector<CallRow> calls_;
  std::vector<WorkRow> work_;
  std::string notes_;
  size_t calls_written_ = 0;
  size_t work_written_ = 0;
};

}  // namespace stratbench::trace
