#include <stratbench/bench/harness/axis.hpp>
#include <stratbench/bench/harness/command/numbers.hpp>
#include <stratbench/bench/harness/errors.hpp>
#include <stratbench/bench/harness/split_mix.hpp>

#include <gtest/gtest.h>

#include <cmath>

namespace stratbench::bench {
namespace {

TEST(Numbers, EverySpellingOfASize) {
  for (const char* typed : {"65536", "6.5536e4", "2^16", "64KiB", "64 kib", " 65.536kB "}) {
    EXPECT_EQ(parse_number(typed), 65536) << typed;
  }
}

TEST(Numbers, RefusesWhatIsNoNumber) {
  for (const char* typed :
       {"", "ten", "1e", "2^", "64K", "nan", "inf", "1e999", "2^9999", "0x10"}) {
    EXPECT_THROW(parse_number(typed), BadInput) << typed;
  }
}

TEST(Numbers, PlainDigitsReadBackExactly) {
  SplitMix random(7);
  for (int trial = 0; trial < 2000; ++trial) {
    const double number = std::pow(10, random.between(-12, 18));
    const std::string digits = plain_digits(number);
    EXPECT_EQ(digits.find('e'), std::string::npos);
    EXPECT_EQ(parse_number(digits), number);
  }
}

TEST(Axis, SpellsAValueOneWayAndKeepsItsLimits) {
  const Axis sites = Axis::count("sites", "", 10, 1, 1e6);
  EXPECT_EQ(sites.canonical("1e4"), "10000");
  for (const char* typed : {"0", "-3", "1.5", "1000001"}) {
    EXPECT_THROW(static_cast<void>(sites.canonical(typed)), BadInput) << typed;
  }
}

TEST(SplitMix, GivesThePublishedOutputsFromAnyIndex) {
  SplitMix random(1);
  EXPECT_EQ(random.next(), 0x910a2dec89025cc1);
  EXPECT_EQ(random.next(), 0xbeeb8da1658eec67);
  EXPECT_EQ(SplitMix::at(1, 1), 0xbeeb8da1658eec67);
}

TEST(ExpectNear, TakesPoisonForWrong) {
  EXPECT_THROW(expect_near(NAN, 1, 1e9, "x"), WrongAnswer);
  EXPECT_NO_THROW(expect_near(1.05, 1, 0.1, "x"));
}

}  // namespace
}  // namespace stratbench::bench
