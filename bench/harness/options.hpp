// The command line of a study binary.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace stratbench::bench {

struct Options {
  enum class Action : std::uint8_t { measure, check, profile, solve, list, plan, describe, help };
  enum class Effort : std::uint8_t { quick, standard, full };

  Action action = Action::measure;
  Effort effort = Effort::standard;
  std::vector<std::string> sets;
  std::vector<std::string> strategies;
  std::string input;
  bool control = false;
  std::optional<int> device;
  double deadline_seconds = 30;

  std::string filter;
  std::string out;
  bool json_on_stdout = false;
  int repetitions = 9;
  double sample_seconds = 0.002;
  std::optional<int> runs_per_sample;  ///< If set, in place of as many as fill those seconds.
  std::map<std::string, std::string> context;

  bool events = false;
  bool resume = false;
  std::string breadcrumb;
  std::map<std::string, std::string> failed;  ///< From a case's name, or a point's, to the reason.
};

extern const char* const kUsage;

/// Throws BadInput.
Options parse_options(int argc, char** argv);

}  // namespace stratbench::bench
