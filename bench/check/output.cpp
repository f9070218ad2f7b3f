#include <stratbench/bench/check/output.hpp>
#include <stratbench/bench/harness/errors.hpp>

#include <algorithm>
#include <iomanip>
#include <utility>

namespace stratbench::bench::checking {
namespace {

Fields as_words(size_t bytes) {
  const Number word = (bytes % 4 == 0 ? fields_of<uint32_t>() : fields_of<uint8_t>())[0].number;
  Fields fields;
  for (size_t at = 0; at < bytes; at += word.bytes) {
    fields.push_back({at, word, text(", from byte ", at, ",")});
  }
  return fields;
}

size_t read_count(const Output& output, Side side) {
  if (!output.count) return output.arrays.front()->description().count;
  const auto& [array, offset, number] = *output.count;
  const Elements bytes = copy_of(array->on(side) + offset, number.bytes, side);
  const double count = number.read(bytes->data());
  for (const Array* const each : output.arrays) {
    if (count >= 0 && count <= static_cast<double>(each->description().count)) continue;
    throw WrongAnswer(text("the count of ", output.name, " is ", number.exact_digits(bytes->data()),
                           ", and it has room for ", each->description().count));
  }
  return static_cast<size_t>(count);
}

}  // namespace

Output::Output(Array& array) : name(array.name()), arrays{&array} {}

Output::Output(std::string its_name, std::function<std::vector<double>()> read_numbers)
    : name(std::move(its_name)), numbers(std::move(read_numbers)) {}

void Output::lay_out() {
  fields = numbers ? fields_of<double>() : arrays.front()->description().fields;
  element_bytes = numbers ? sizeof(double) : arrays.front()->description().element_bytes;
  if (fields.empty()) fields = as_words(element_bytes);
  const auto is_integer = [](const Field& field) { return field.number.is_integer(); };
  // In a struct that has both, the limit is meant for the floats, and an id must stay exact.
  const bool limits_integers =
      !is_opaque() && std::all_of(fields.begin(), fields.end(), is_integer);
  for (Field& field : fields) {
    if (limits_integers || !is_integer(field)) field.limit = limit;
  }
}

void Output::join(const Output& other) {
  if (arrays.size() == 1) {
    for (Field& field : fields) field.name = text(", in ", name, field.name, ",");
  }
  for (Field field : other.fields) {
    field.offset += element_bytes;
    if (field.other_part) *field.other_part += element_bytes;
    field.name = text(", in ", other.name, field.name, ",");
    fields.push_back(field);
  }
  element_bytes += other.element_bytes;
  name += " and " + other.name;
  arrays.push_back(other.arrays.front());
}

Elements Output::read(Side side) const {
  if (numbers) {
    const std::vector<double> found = numbers();
    return copy_of(found.data(), found.size() * sizeof(double), Side::host);
  }
  const size_t length = read_count(*this, side);
  if (arrays.size() == 1) {
    return without_padding(copy_of(arrays.front()->on(side), length * element_bytes, side));
  }
  std::vector<char> joint(length * element_bytes);
  size_t offset = 0;
  for (Array* const array : arrays) {
    const size_t bytes = array->description().element_bytes;
    const Elements part = copy_of(array->on(side), length * bytes, side);
    for (size_t i = 0; i < length; ++i) {
      std::copy_n(&(*part)[i * bytes], bytes, &joint[i * element_bytes + offset]);
    }
    offset += bytes;
  }
  return std::make_shared<std::vector<char>>(std::move(joint));
}

Elements Output::without_padding(Elements whole) const {
  if (pitch == 0) return whole;
  std::vector<char> packed;
  packed.reserve(whole->size());
  for (size_t first = 0; first < length(whole); first += pitch) {
    const char* const row = &(*whole)[first * element_bytes];
    packed.insert(packed.end(), row, row + std::min(width, length(whole) - first) * element_bytes);
  }
  return std::make_shared<std::vector<char>>(std::move(packed));
}

std::string Output::shown(const Elements& values, size_t index, const Field& field) const {
  if (field.number.is_integer()) return field.number.exact_digits(at(values, index, field));
  return text(std::setprecision(field.number.bytes >= 8 ? 17 : 9), value(values, index, field));
}

std::string Output::where(size_t index, const Field& field) const {
  if (name_element) return name_element(index);
  const std::string element = pitch != 0 ? text("row ", index / width, ", column ", index % width)
                                         : text("element ", index);
  return text(is_in_any_order ? "in sorted order, " : "", element, " of ", name, field.name);
}

bool Output::is_opaque() const {
  return std::any_of(arrays.begin(), arrays.end(),
                     [](const Array* array) { return array->description().fields.empty(); });
}

}  // namespace stratbench::bench::checking
