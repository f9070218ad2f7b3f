#include <stratbench/bench/trace/recorder.hpp>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <ctime>

namespace stratbench::trace {
namespace {

constexpr size_t kMostRows = 10'000'000;

}  // namespace

uint64_t now() {
  timespec time{};
  clock_gettime(CLOCK_MONOTONIC, &time);
  return static_cast<uint64_t>(time.tv_sec) * 1'000'000'000 + time.tv_nsec;
}

Recorder::Recorder(const std::string& parent_folder) : folder_(parent_folder + "/XXXXXX") {
  // Without a folder the first write fails, which ends the tracing.
  static_cast<void>(mkdtemp(folder_.data()) == nullptr);
}

void Recorder::add(const CallRow& row) {
  const std::lock_guard lock(mutex_);
  calls_.push_back(row);
}

void Recorder::add(const WorkRow& row) {
  const std::lock_guard lock(mutex_);
  work_.push_back(row);
}

void Recorder::note(std::string_view topic, uint64_t number, std::string text) {
  std::replace(text.begin(), text.end(), '\n', ' ');
  const std::lock_guard lock(mutex_);
  notes_.append(topic).append('\t' + std::to_string(number) + '\t').append(text) += '\n';
}

bool Recorder::write() {
  std::vector<CallRow> calls;
  std::vector<WorkRow> work;
  std::string notes;
  {
    // These are copied and not swapped, so that the program's threads seldom have to allocate.
    const std::lock_guard lock(mutex_);
    calls = calls_;
    work = work_;
    notes = notes_;
    calls_.clear();
    work_.clear();
    notes_.clear();
  }
  calls_written_ += calls.size();
  work_written_ += work.size();
  // Whenever the process dies, the rows' names are there before them.
  return append("/notes", notes.data(), notes.size()) &&
         append("/calls", calls.data(), calls.size() * sizeof(CallRow)) &&
         append("/work", work.data(), work.size() * sizeof(WorkRow)) &&
         std::max(calls_written_, work_written_) < kMostRows;
}

// No file stays open, since a program may close every descriptor and use their numbers again.
bool Recorder::append(const char* file, const void* data, size_t bytes) const {
  if (bytes == 0) return true;
  std::FILE* const opened = std::fopen((folder_ + file).c_str(), "abe");
  if (opened == nullptr) return false;
  std::setvbuf(opened, nullptr, _IONBF, 0);
  const bool is_written = std::fwrite(data, 1, bytes, opened) == bytes;
  return std::fclose(opened) == 0 && is_written;
}

}  // namespace stratbench::trace
