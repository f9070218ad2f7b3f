// The text of what a binary measures, which stratbench_add_study in CMake has put into it.
#pragma once

#include <map>
#include <string>

namespace stratbench::bench {

struct Sources {
  std::string hash;
  std::map<std::string, std::string> files;
};

Sources measured_sources();

}  // namespace stratbench::bench
