#include <stratbench/bench/harness/axis.hpp>
#include <stratbench/bench/harness/command/flag.hpp>
#include <stratbench/bench/harness/command/numbers.hpp>

#include <regex>

namespace stratbench::bench {

Flag Flag::toggle(const std::function<void(bool)>& set) {
  return {[set](const std::string& value) { set(truth_of(value)); }, false};
}

Flag Flag::toggle(bool& setting) {
  return toggle([&setting](bool on) { setting = on; });
}

bool truth_of(const std::string& typed) {
  return !std::regex_match(typed, std::regex("0|f|n|false|no|off", std::regex::icase));
}

int whole_within(const std::string& typed, int least, int most) {
  return std::stoi(Axis::count("", "", least, least, most).canonical(typed));
}

double seconds_within(std::string typed, double least, double most) {
  if (!typed.empty() && typed.back() == 's') typed.pop_back();
  return parse_number(Axis::real("", "", least, least, most).canonical(typed));
}

std::string one_of(const std::string& typed, std::vector<std::string> allowed) {
  return Axis::choice("", "", std::move(allowed)).canonical(typed);
}

std::pair<std::string, std::string> key_and_value(const std::string& pair) {
  const size_t equals = pair.find('=');
  if (equals == std::string::npos) return {pair, ""};
  return {pair.substr(0, equals), pair.substr(equals + 1)};
}

}  // namespace stratbench::bench
