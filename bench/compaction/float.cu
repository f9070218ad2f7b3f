#include <stratbench/bench/compaction/sources.cuh>

void stratbench::torus::race_in_float(bench::Study& study) { race_in<float>(study, "float"); }
