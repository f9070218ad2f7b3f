#include <stratbench/bench/fusion/planted_fits.cuh>

void stratbench::fusion::race_in_float(bench::Study& study) {
  race_bases<float, 4, 8, 12, 16, 24>(study, "float");
}
