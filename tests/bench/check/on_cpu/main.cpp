#include "races.hpp"

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  // These races have nothing for a GPU to do, and opening one takes a second.
  setenv("CUDA_VISIBLE_DEVICES", "", 1);
  NamedRaces races = races_of_inputs();
  races.merge(races_of_outputs());
  races.merge(races_of_sizes());
  races.merge(races_of_tolerances());
  return run_named_race(races, argc, argv);
}
