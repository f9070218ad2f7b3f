#include <stratbench/bench/harness/machine/machine.hpp>

#include <gtest/gtest.h>

#include <iostream>

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  const auto machine = stratbench::bench::Machine::open(std::nullopt);
  if (machine.gpu) return RUN_ALL_TESTS();
  std::cout << "Skipped: no GPU (" << machine.why_no_gpu << ")\n";
  return 77;  // What CTest takes for a skip.
}
