// The rungs of step_loop/ladder.cuh, as variants of a race.
#pragma once

#include <stratbench/bench/race/variant.hpp>
#include <stratbench/step_loop/end.hpp>

#include <string>
#include <vector>

namespace stratbench::bench {

/// The loop's name, if it has one, comes before each rung's.
std::vector<Variant> ladder(const std::string& name, const step_loop::End& end,
                            const Variant::Enqueue& step);

}  // namespace stratbench::bench
