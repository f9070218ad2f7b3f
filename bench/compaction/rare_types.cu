#include <stratbench/bench/compaction/sources.cuh>

void stratbench::bench::add_rare_types(Study& study) {
  using namespace torus;
  add_source<RaySource<float, 4>>(study, "float", "4", "torus");
  add_source<CountedSource<double, 4>>(study, "double", "4", "none");
  add_source<CountedSource<float, 1>>(study, "float", "1", "none");
  add_source<CountedSource<float, 4>>(study, "float", "4", "none");
}
