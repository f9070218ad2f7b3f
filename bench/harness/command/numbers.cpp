#include <stratbench/bench/harness/command/numbers.hpp>
#include <stratbench/bench/harness/errors.hpp>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cmath>
#include <map>

namespace stratbench::bench {
namespace {

std::string_view trimmed(std::string_view piece) {
  piece.remove_prefix(std::min(piece.find_first_not_of(" \t"), piece.size()));
  return piece.substr(0, piece.find_last_not_of(" \t") + 1);
}

/// Takes a number off the front of `rest`; NaN if there is none.
double take_number(std::string_view& rest) {
  double number = NAN;
  const auto read = std::from_chars(rest.data(), rest.data() + rest.size(), number);
  rest.remove_prefix(read.ptr - rest.data());
  return number;
}

}  // namespace

double parse_number(std::string_view typed) {
  static const std::map<std::string, double> units = {
      {"", 1},     {"b", 1},        {"kb", 1e3},     {"mb", 1e6},
      {"gb", 1e9}, {"kib", 0x1p10}, {"mib", 0x1p20}, {"gib", 0x1p30}};
  std::string_view rest = trimmed(typed);
  double number = take_number(rest);
  if (std::isfinite(number) && rest.substr(0, 1) == "^") {
    rest.remove_prefix(1);
    const double exponent = take_number(rest);
    number =
        std::isfinite(exponent) ? std::copysign(std::pow(std::abs(number), exponent), number) : NAN;
  }
  std::string suffix(trimmed(rest));
  for (char& letter : suffix) {
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  }
  const auto unit = units.find(suffix);
  if (unit == units.end() || !std::isfinite(number * unit->second)) {
    throw BadInput(text("'", typed, "' is not a number such as 10000, 1e4, 2^20 or 64KiB"));
  }
  return number * unit->second;
}

std::string plain_digits(double number) {
  std::array<char, 400> digits{};  // Enough for any double.
  // Adding zero turns -0 into 0.
  char* const end =
      std::to_chars(digits.begin(), digits.end(), number + 0.0, std::chars_format::fixed).ptr;
  return {digits.data(), end};
}

std::vector<std::string> split(std::string_view list, char separator) {
  std::vector<std::string> pieces;
  for (size_t begin = 0; begin <= list.size();) {
    const size_t end = std::min(list.find(separator, begin), list.size());
    pieces.emplace_back(trimmed(list.substr(begin, end - begin)));
    begin = end + 1;
  }
  return pieces;
}

}  // namespace stratbench::bench
