// Hands a race's variants at one point to the harness, as it would get any study's strategies.
#pragma once

#include <stratbench/bench/harness/study.hpp>
#include <stratbench/bench/race/setup.hpp>

#include <memory>

namespace stratbench::bench {

inline constexpr const char* kGraphSuffix = "_graph";

/// Runs the reference. The arrays of `declared` must already be in place.
std::unique_ptr<WorkloadAtPoint> variants_at_point(std::unique_ptr<Declarations> declared,
                                                   bool allows_unchecked);

}  // namespace stratbench::bench
