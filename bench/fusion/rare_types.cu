#include <stratbench/bench/fusion/planted_fits.cuh>

void stratbench::bench::add_rare_types(Study& study) {
  fusion::add_bases<float, 4, 12, 24>(study, "float");
}
