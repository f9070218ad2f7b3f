// The text of what a binary measures, which stratbench_add_study in CMake has put into it.
#pragma once

#include <map>
#include <string>

namespace stratbench::bench {

struct Sources {
  std::string hash;
  std::map<std::string, std::string> files;
};

/// A race in Python has none built in, and sets them.
Sources& measured_sources();

}  // namespace stratbench::bench
