// A study, a machine and a point as JSON. docs/result-format.md lists the keys.
#pragma once

#include <stratbench/bench/harness/machine/machine.hpp>
#include <stratbench/bench/harness/study.hpp>

#include <nlohmann/json.hpp>

#include <string>

namespace stratbench::bench {

using Json = nlohmann::ordered_json;

Json describe(const Study& study, bool includes_users_source);
Json describe(const Machine& machine);
Json describe(const Ceilings& ceilings);
Json describe(const Study& study, const Point& point);

/// On one line, and valid even if a message holds bytes that are not UTF-8.
std::string one_line(const Json& value);

/// Six significant digits are more than any timing has, and keep the files small.
double rounded(double number);

}  // namespace stratbench::bench
