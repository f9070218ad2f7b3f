// These run on mock_nvml.cpp.
#include <stratbench/bench/harness/machine/nvml.hpp>

#include <gtest/gtest.h>

namespace stratbench::bench {
namespace {

TEST(Nvml, ADesktopIsAnotherUser) {
  EXPECT_EQ(Nvml("any", "").other_processes(), 0U);
  EXPECT_EQ(Nvml("desktop", "").other_processes(), 2U);
}

TEST(Nvml, UnderMigOnlyOurInstanceCounts) {
  EXPECT_EQ(Nvml("mig", "ours").other_processes(), 1U);
  EXPECT_EQ(Nvml("mig", "unknown").other_processes(), 0U);
}

}  // namespace
}  // namespace stratbench::bench
