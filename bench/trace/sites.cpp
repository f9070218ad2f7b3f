#include <stratbench/bench/trace/python_line.hpp>
#include <stratbench/bench/trace/sites.hpp>

#include <dlfcn.h>
#include <execinfo.h>
#include <link.h>

#include <filesystem>

namespace stratbench::trace {
namespace {

/// Each frame as OFFSET PATH, innermost first, with tabs between.
std::string native_frames() {
  static const std::string program = [] {
    std::error_code ignored;
    return std::filesystem::read_symlink("/proc/self/exe", ignored).string();
  }();
  std::array<void*, 48> frames{};
  const int count = backtrace(frames.data(), static_cast<int>(frames.size()));
  std::string text;
  for (int i = 0; i < count; ++i) {
    Dl_info symbol{};
    link_map* module = nullptr;
    if (dladdr1(frames[i], &symbol, reinterpret_cast<void**>(&module), RTLD_DL_LINKMAP) == 0) {
      continue;
    }
    // A return address may already belong to the next line.
    text += std::to_string(reinterpret_cast<uintptr_t>(frames[i]) - module->l_addr - 1) + ' ';
    text += *module->l_name == '\0' ? program : module->l_name;
    text += '\t';
  }
  return text;
}

}  // namespace

// The first backtrace loads a library, which had better not happen inside a loop.
Sites::Sites(Recorder& recorder) : recorder_(recorder) { native_frames(); }

uint32_t Sites::of_call(uint64_t what) {
  // A call is told from its like by the three before it, of which each keeps 16 bits here.
  thread_local uint64_t history = 0;
  constexpr uint64_t kMix = 0x9E3779B97F4A7C15;
  history = history << 16U | what * kMix >> 48U;
  const uint32_t seen = ++times_seen_[history * kMix >> 48U];
  if (seen != 2 && seen != 64 && seen != 4096) return 0;

  const std::string site = is_python() ? python_line() : native_frames();
  const std::lock_guard lock(mutex_);
  const auto [entry, is_new] = numbers_.emplace(site, numbers_.size() + 1);
  if (is_new) recorder_.note(is_python() ? "line" : "frames", entry->second, site);
  return entry->second;
}

}  // namespace stratbench::trace
