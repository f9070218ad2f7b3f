#include <stratbench/bench/harness/errors.hpp>
#include <stratbench/bench/harness/split_mix.hpp>
#include <stratbench/bench/reduce_loop/alignment.hpp>

#include <gtest/gtest.h>

#include <array>
#include <cctype>
#include <string>

namespace stratbench::f84 {
namespace {

using bench::SplitMix;

Alignment parse(const std::string& contents) { return parse_fasta({"test.fasta", contents}); }

TEST(Fasta, ASymbolIsItsSetOfBases) {
  const Sequence expected = {1, 2, 4, 8, 8, 5, 10, 3, 12, 6, 9, 14, 13, 11, 7, 15, 15, 15, 15, 15};
  EXPECT_EQ(parse(">a\nACGTURYMKSWBDHVNX?O-\n>b\nAAAAAAAAAAAAAAAAAAAA").front(), expected);
}

TEST(Fasta, LayoutAndCaseDoNotMatter) {
  const std::string symbols = "ACGTRYN-";
  const std::array<std::string, 3> endings = {"\n", "\r\n", "\r"};
  SplitMix random(11);
  for (int trial = 0; trial < 300; ++trial) {
    const std::string& ending = endings.at(random.below(endings.size()));
    const size_t sites = 1 + random.below(90);
    std::string clean;
    std::string untidy;
    for (int record = 0; record < 3; ++record) {
      clean += "\n>name\n";
      untidy.append(ending).append("> name, with words").append(ending);
      for (size_t site = 0; site < sites; ++site) {
        clean += symbols[random.below(symbols.size())];
        untidy +=
            static_cast<char>(random.below(2) == 0 ? std::tolower(clean.back()) : clean.back());
        if (random.below(10) == 0) untidy += ' ';
        if (random.below(10) == 0) untidy += ending;
        if (random.below(30) == 0) untidy += ending + ending;
      }
    }
    EXPECT_EQ(parse(untidy), parse(clean));
  }
}

TEST(Fasta, AnyTextIsAnAlignmentOrARefusal) {
  const std::string letters = ">>\n\n\nAACGT -;z\xC3";
  SplitMix random(13);
  int accepted = 0;
  for (int trial = 0; trial < 20000; ++trial) {
    std::string contents = ">\nA";
    for (size_t left = random.below(8); left > 0; --left) {
      contents += letters[random.below(letters.size())];
    }
    try {
      const Alignment alignment = parse(contents);
      ASSERT_GE(alignment.size(), 2U);
      EXPECT_EQ(alignment.back().size(), alignment.front().size());
      ++accepted;
    } catch (const bench::BadInput& refusal) {
      EXPECT_EQ(std::string(refusal.what()).rfind("test.fasta: ", 0), 0U);
    }
  }
  EXPECT_GT(accepted, 0);
}

}  // namespace
}  // namespace stratbench::f84
