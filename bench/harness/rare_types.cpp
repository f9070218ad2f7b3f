#include <stratbench/bench/harness/study.hpp>

// The linker prefers the definition in a study's rare_types.cu, if that was built.
[[gnu::weak]] void stratbench::bench::add_rare_types(Study& study) {
  study.lacks_rare_types = true;
}
