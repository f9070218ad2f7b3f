// Four ways to repeat a user's step until it sets a flag, from the simplest to the least host work.
#pragma once

#include <stratbench/bench/race/variant.hpp>

#include <cstddef>
#include <vector>

namespace stratbench::bench {

struct DoneFlag {
  void* on_device;
  size_t bytes;
  size_t most_steps;
};

std::vector<Variant> ladder(const DoneFlag& done, const Variant::Enqueue& step);

}  // namespace stratbench::bench
