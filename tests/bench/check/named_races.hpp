// Lets one program hold many races. The variable RACE names the one to run.
//
// A variant whose name holds "wrong" must fail. Unless a test says otherwise, every other must get
// a time.
#pragma once

#include <stratbench/race.cuh>

#include <cstdlib>
#include <map>
#include <string>

using stratbench::random_floats;
using stratbench::Setup;

struct NamedRace {
  void (*set_up)(Setup&);
  void (*add_axes)(stratbench::Race&) = nullptr;
};

using NamedRaces = std::map<std::string, NamedRace>;

inline int run_named_race(const NamedRaces& races, int argc, char** argv) {
  const char* const name = std::getenv("RACE");
  const NamedRace& chosen = name != nullptr ? races.at(name) : races.begin()->second;
  stratbench::Race race("slips");
  if (chosen.add_axes != nullptr) chosen.add_axes(race);
  return race.run(argc, argv, chosen.set_up);
}
