// What a study binary prints of a point when it runs alone.
#pragma once

#include <stratbench/bench/harness/schedule/measure.hpp>

#include <ostream>

namespace stratbench::bench {

void print_point(const PointResult& result, const Options& options, std::ostream& out);

}  // namespace stratbench::bench
