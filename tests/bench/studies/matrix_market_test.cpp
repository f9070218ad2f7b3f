#include <stratbench/bench/harness/errors.hpp>
#include <stratbench/bench/harness/split_mix.hpp>
#include <stratbench/bench/solver_loop/matrix_market.hpp>

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <random>
#include <string>

namespace stratbench::sparse {
namespace {

using bench::SplitMix;
using bench::text;
using Dense = std::vector<std::vector<double>>;

Dense parse(const std::string& contents) {
  const Matrix matrix = parse_matrix_market({"test.mtx", contents});
  Dense dense(matrix.rows(), std::vector<double>(matrix.rows()));
  for (size_t row = 0; row < matrix.rows(); ++row) {
    for (int k = matrix.row_starts.at(row); k < matrix.row_starts.at(row + 1); ++k) {
      dense[row].at(matrix.columns.at(k)) += matrix.values.at(k);
    }
    EXPECT_EQ(matrix.diagonal[row], dense[row][row]);
  }
  return dense;
}

Dense random_symmetric(SplitMix& random) {
  const size_t rows = 1 + random.below(7);
  Dense dense(rows, std::vector<double>(rows));
  for (size_t row = 0; row < rows; ++row) {
    dense[row][row] = static_cast<double>(1 + random.below(50)) / 4;
    for (size_t column = 0; column < row; ++column) {
      dense[row][column] = dense[column][row] = static_cast<double>(random.below(3)) * -0.75;
    }
  }
  return dense;
}

/// The matrix as some program might have written it.
std::string untidy_file(const Dense& dense, SplitMix& random) {
  const auto any = [&](std::initializer_list<const char*> choices) {
    return *(choices.begin() + random.below(choices.size()));
  };
  const std::string ending = any({"\n", "\r\n", "\r"});
  const bool is_general = random.below(2) == 0;
  std::vector<std::string> entries;
  for (size_t row = 0; row < dense.size(); ++row) {
    for (size_t column = 0; column < (is_general ? dense.size() : row + 1); ++column) {
      const bool swapped = !is_general && random.below(2) == 0;
      const uint64_t parts = dense[row][column] == 0 ? random.below(2) : 1 + random.below(2);
      for (uint64_t part = 0; part < parts; ++part) {
        entries.push_back(text(any({"", "  ", "+"}), 1 + (swapped ? column : row), any({" ", "\t"}),
                               1 + (swapped ? row : column), any({" ", " \t "}),
                               dense[row][column] / static_cast<double>(parts),
                               any({"", "e0", "E+00", "D0", " ", " % why"}), ending));
      }
    }
  }
  std::shuffle(entries.begin(), entries.end(), std::mt19937_64(random.next()));
  std::string file = text(
      any({"%%MatrixMarket matrix coordinate real ", "%%MATRIXMARKET\tMatrix COORDINATE Real "}),
      is_general ? "general" : "Symmetric", ending, "% 1 2 3", ending, ending, dense.size(), " ",
      dense.size(), "\t", entries.size(), ending);
  for (const std::string& entry : entries) file += entry + (random.below(9) == 0 ? ending : "");
  return random.below(2) == 0 ? file : file.substr(0, file.size() - ending.size());
}

TEST(MatrixMarket, OrderRepeatsLayoutAndCaseDoNotMatter) {
  SplitMix random(17);
  for (int trial = 0; trial < 500; ++trial) {
    const Dense dense = random_symmetric(random);
    const std::string file = untidy_file(dense, random);
    ASSERT_EQ(parse(file), dense) << file;
  }
}

TEST(MatrixMarket, ADamagedFileIsASymmetricMatrixOrARefusalWithALine) {
  const std::string letters = "0129-+.e% \nx\xC3";
  SplitMix random(19);
  int refused = 0;
  for (int trial = 0; trial < 5000; ++trial) {
    std::string file = untidy_file(random_symmetric(random), random);
    file[random.below(file.size())] = letters[random.below(letters.size())];
    if (random.below(4) == 0) file.resize(random.below(file.size()));
    try {
      const Dense dense = parse(file);
      for (size_t row = 0; row < dense.size(); ++row) {
        ASSERT_GT(dense[row][row], 0) << file;
        ASSERT_EQ(dense[row][0], dense[0][row]) << file;
      }
    } catch (const bench::BadInput& refusal) {
      EXPECT_EQ(std::string(refusal.what()).rfind("test.mtx: line ", 0), 0U);
      ++refused;
    }
  }
  EXPECT_GT(refused, 2500);
  EXPECT_LT(refused, 5000);
}

}  // namespace
}  // namespace stratbench::sparse
