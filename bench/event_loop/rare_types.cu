#include <stratbench/bench/event_loop/rows.cuh>

void stratbench::bench::add_rare_types(Study& study) {
  gillespie::add_rows<gillespie::Wide>(study, "wide");
}
