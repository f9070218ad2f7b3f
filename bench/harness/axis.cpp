#include <stratbench/bench/harness/axis.hpp>
#include <stratbench/bench/harness/command/numbers.hpp>
#include <stratbench/bench/harness/errors.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

namespace stratbench::bench {

Axis Axis::count(std::string name, std::string help, double preset, double least, double most) {
  Axis axis;
  axis.unit = name;
  axis.name = std::move(name);
  axis.help = std::move(help);
  axis.preset = plain_digits(preset);
  axis.least = least;
  axis.most = most;
  return axis;
}

Axis Axis::real(std::string name, std::string help, double preset, double least, double most) {
  Axis axis = count(std::move(name), std::move(help), preset, least, most).in("");
  axis.kind = Kind::real;
  return axis;
}

Axis Axis::choice(std::string name, std::string help, std::vector<std::string> choices) {
  Axis axis = real(std::move(name), std::move(help), 0, 0, 0);
  axis.kind = Kind::choice;
  axis.preset = choices.front();
  axis.choices = std::move(choices);
  return axis;
}

Axis Axis::precision() {
  return choice("precision", "Floating-point type", {"double", "float"}).optional();
}

Axis Axis::seed() {
  Axis axis = count("seed", "Picks other random numbers", 0, 0, 0x1p32 - 1).in("").optional();
  axis.kind = Kind::label;
  return axis;
}

Axis Axis::in(std::string new_unit) const {
  Axis axis = *this;
  axis.unit = std::move(new_unit);
  return axis;
}

Axis Axis::only(std::vector<std::string> values) const {
  Axis axis = *this;
  axis.choices = std::move(values);
  return axis;
}

Axis Axis::optional() const {
  Axis axis = *this;
  axis.use = Use::optional;
  return axis;
}

Axis Axis::additive() const {
  Axis axis = *this;
  axis.is_additive = true;
  return axis;
}

Axis Axis::solve_only() const {
  Axis axis = *this;
  axis.use = Use::solve_only;
  return axis;
}

std::string Axis::canonical(const std::string& typed) const {
  const std::string value = kind == Kind::choice ? typed : plain_digits(parse_number(typed));
  if (!choices.empty()) {
    if (std::find(choices.begin(), choices.end(), value) != choices.end()) return value;
    throw BadInput(text("'", typed, "' is not one of ", joined(choices, ", ")));
  }
  const double number = parse_number(value);
  if (number < least || number > most) {
    throw BadInput(
        text(typed, " is outside the limits, ", plain_digits(least), " to ", plain_digits(most)));
  }
  if (kind != Kind::real && number != std::floor(number)) {
    throw BadInput(text(typed, " is not a whole number"));
  }
  if (multiple > 1 && std::fmod(number, multiple) != 0) {
    throw BadInput(text(typed, " is not a multiple of ", multiple));
  }
  return value;
}

double Point::number(const std::string& axis) const { return parse_number(values.at(axis)); }

uint64_t Point::seed(uint64_t usual) const {
  return values.count("seed") == 0 ? usual : usual + (uint64_t{count("seed")} << 32U);
}

}  // namespace stratbench::bench
