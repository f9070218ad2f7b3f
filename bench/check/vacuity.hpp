// Finds a check that a wrong variant could not fail.
#pragma once

#include <stratbench/bench/check/answer_key.hpp>

#include <string>

namespace stratbench::bench::checking {

/// Empty if every output can tell a right variant from a wrong one.
std::string why_vacuous(Workspace& workspace, const AnswerKey& key);

}  // namespace stratbench::bench::checking
