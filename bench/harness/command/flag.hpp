// A command-line flag, and the readers of its value. They throw BadInput.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <utility>
#include <vector>

namespace stratbench::bench {

struct Flag {
  std::function<void(const std::string& value)> set;
  bool needs_value = true;

  /// A flag that is true on its own, and also takes =true or =false.
  static Flag toggle(const std::function<void(bool)>& set);
  static Flag toggle(bool& setting);
};

using Flags = std::map<std::string, Flag>;

/// In the spellings that Google Benchmark takes.
bool truth_of(const std::string& typed);
int whole_within(const std::string& typed, int least, int most);
double seconds_within(std::string typed, double least, double most);
std::string one_of(const std::string& typed, std::vector<std::string> allowed);
std::pair<std::string, std::string> key_and_value(const std::string& pair);

}  // namespace stratbench::bench
