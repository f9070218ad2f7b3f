// Finds out how a variant's job can be done many times in a row.
#pragma once

#include <stratbench/bench/harness/study.hpp>
#include <stratbench/bench/race/variant.hpp>

namespace stratbench::bench {

/// `call` is the variant's own code at one setting. `graph` is set for the
/// row that races it as a graph.
Repetition repetition_of(const Variant& variant, int setting, const Variant::Enqueue& call,
                         const Variant::Enqueue& graph);

}  // namespace stratbench::bench
