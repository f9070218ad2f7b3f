// The harness asks each study for its sources. These test programs link the harness, but are no
// studies, so nothing generates that function for them.
#include <stratbench/bench/harness/study.hpp>

stratbench::bench::Sources stratbench::bench::measured_sources() { return {}; }
