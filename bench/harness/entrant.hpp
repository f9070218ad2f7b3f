// The older name of timed_case.hpp and of its class.
#pragma once

#include <stratbench/bench/harness/timed_case.hpp>

namespace stratbench::bench {

using Entrant = TimedCase;

}  // namespace stratbench::bench
