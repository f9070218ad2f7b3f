#include <stratbench/bench/launches/workload.cuh>

void stratbench::bench::add_rare_types(Study& study) {
  using namespace launches;
  race<Replays<256>>(study, Strategies<256>{}, where("arguments", "256"));
}
