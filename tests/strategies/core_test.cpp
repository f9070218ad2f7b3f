#include <stratbench/core/strategy.hpp>
#include <stratbench/core/thread_team.hpp>

#include <gtest/gtest.h>

#include <pthread.h>

#include <atomic>
#include <stdexcept>

namespace stratbench {
namespace {

TEST(ThreadTeam, ABarrierHoldsEveryMember) {
  ThreadTeam team(5);
  std::atomic<int> arrivals = 0;
  std::atomic<int> early = 0;
  team.run([&](int /*member*/) {
    for (int round = 1; round <= 50; ++round) {
      ++arrivals;
      team.barrier();
      if (arrivals < round * team.size()) ++early;
    }
  });
  EXPECT_EQ(arrivals, 250);
  EXPECT_EQ(early, 0);
}

TEST(ThreadTeam, PassesOnAMembersErrorAndStillWorks) {
  ThreadTeam team(3);
  const auto last_fails = [](int member) {
    if (member == 2) throw std::runtime_error("no");
  };
  EXPECT_THROW(team.run(last_fails), std::runtime_error);
  std::atomic<size_t> items = 0;
  team.run(
      [&](int member) { items += team.share(100, member).second - team.share(100, member).first; });
  EXPECT_EQ(items, 100U);
}

TEST(ThreadTeam, DoesTheJobWhenThreadsCannotBeStarted) {
  pthread_attr_t usual;
  pthread_attr_t impossible;
  pthread_getattr_default_np(&usual);
  pthread_attr_init(&impossible);
  pthread_attr_setstacksize(&impossible, size_t{1} << 60U);
  pthread_setattr_default_np(&impossible);
  ThreadTeam team(4);
  pthread_setattr_default_np(&usual);

  EXPECT_EQ(team.size(), 1);
  size_t items = 0;
  team.run([&](int member) { items += team.share(100, member).second; });
  EXPECT_EQ(items, 100U);
}

TEST(Knob, RefusesASettingOutsideItsRange) {
  EXPECT_EQ(block_knob().checked(64), 64);
  EXPECT_THROW(static_cast<void>(block_knob().checked(48)), Unsupported);
  EXPECT_THROW(static_cast<void>(block_knob().checked(2048)), Unsupported);
}

}  // namespace
}  // namespace stratbench
