// Bare records have no item to be checked against, so their checks must catch every fault anyway.
#include <stratbench/bench/compaction/filter_source.cuh>
#include <stratbench/bench/compaction/own_source.cuh>

#include <gtest/gtest.h>

namespace stratbench::compaction {
namespace {

template <class Source>
void expect_faults_to_be_found(Source& source) {
  const auto problem = source.view(bench::Side::host);
  std::vector<uint32_t> right;
  std::copy_if(problem.values(), problem.values() + problem.size(), std::back_inserter(right),
               problem.test);
  const DenseCheck<Source> check(source);
  ASSERT_EQ(check.expected(), right.size());
  check.in_order(right.data());

  std::vector<uint32_t> found(right.rbegin(), right.rend());
  check.in_any_order(found.data());
  EXPECT_THROW(check.in_order(found.data()), bench::WrongAnswer);
  for (const uint32_t wrong : {found[1], found[0] + 1, UINT32_MAX}) {
    found[0] = wrong;
    EXPECT_THROW(check.in_any_order(found.data()), bench::WrongAnswer);
  }
}

TEST(DenseCheck, FindsAWrongRepeatedOrMisplacedValueOfTheFilter) {
  FilterSource source({{{"items", "200000"}, {"density", "0.3"}}, "", nullptr});
  expect_faults_to_be_found(source);
}

TEST(DenseCheck, AndOfAUsersOwnFilter) {
  using Problem = Filter<uint32_t, Below>;
  const auto make = [](const bench::Point&, bench::Arrays& arrays) {
    return Problem{arrays.input<uint32_t>({7, 90, 3, 7, 5, 80}), 6, {10}};
  };
  const auto numbers = [](uint32_t value) { return std::vector<double>{1.0 * value}; };
  OwnSource<Problem> source({}, {make, numbers, {}});
  expect_faults_to_be_found(source);
}

}  // namespace
}  // namespace stratbench::compaction
