// Hands a race's variants at one point to the harness, as it would get any study's strategies.
#pragma once

#include <stratbench/bench/check/checker.hpp>
#include <stratbench/bench/harness/study.hpp>

#include <memory>

namespace stratbench::bench {

inline constexpr const char* kGraphSuffix = "_graph";

/// The checker's jobs must be of the class RaceJob.
std::unique_ptr<WorkloadAtPoint> variants_at_point(std::unique_ptr<checking::Checker> checker);

}  // namespace stratbench::bench
