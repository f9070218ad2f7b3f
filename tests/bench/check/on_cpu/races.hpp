// Races of every kind of slip that needs no GPU to show.
#pragma once

#include "../named_races.hpp"

inline constexpr size_t kSize = 1000;

NamedRaces races_of_inputs();
NamedRaces races_of_outputs();
NamedRaces races_of_sizes();
NamedRaces races_of_tolerances();

template <class T>
const T* host_input(Setup& at, const std::vector<T>& values, const char* name = "x") {
  return at.on_host(at.input(values, name));
}

template <class T>
T* host_output(Setup& at, size_t count, const char* name = "y") {
  return at.on_host(at.output<T>(count, name));
}
