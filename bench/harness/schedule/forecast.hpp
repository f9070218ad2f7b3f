// Decides from a few passes of a long loop which cases are not worth a whole run. It reads no
// clock.
//
// One core may need a quarter of a minute for a solve that the GPU does in 50 ms, and the verdict
// would be the same without it. A forecast is never reported as a time.
#pragma once

#include <stratbench/bench/harness/schedule/plan.hpp>

#include <optional>
#include <string>
#include <vector>

namespace stratbench::bench {

/// If the baseline's run is shorter than this, no case is likely to keep the user waiting.
inline constexpr double kLongRunSeconds = 0.02;

/// Why to skip each case, if at all. `seconds` has the forecast of a whole run, where there is one.
std::vector<std::optional<NoTime>> reasons_to_skip(
    const std::vector<Case>& cases, const std::vector<std::optional<double>>& seconds,
    const std::string& baseline);

}  // namespace stratbench::bench
