#include <stratbench/bench/harness/output/sources.hpp>

// The hash, then each file's name and text, and then null. A program that is no study has none.
extern "C" [[gnu::weak]] const char* const stratbench_sources[];

namespace stratbench::bench {

Sources& measured_sources() {
  static Sources sources = [] {
    const char* const* entry = stratbench_sources;
    if (entry == nullptr) return Sources{};
    Sources built_in{*entry, {}};
    for (++entry; *entry != nullptr; entry += 2) built_in.files[entry[0]] = entry[1];
    return built_in;
  }();
  return sources;
}

}  // namespace stratbench::bench
