#include <stratbench/bench/check/expected.hpp>
#include <stratbench/bench/harness/errors.hpp>
#include <stratbench/bench/harness/parallel.hpp>

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <utility>

namespace stratbench::bench {
namespace {

constexpr size_t kPartElements = 1U << 16U;

}  // namespace

Expected::Expected(Array& output, std::vector<char> values, std::string reference,
                   const std::optional<OutputTolerance>& tolerance)
    : output_(&output), values_(std::move(values)), reference_(std::move(reference)) {
  const double relative = output.description().element.relative_tolerance;
  tolerance_ = tolerance ? *tolerance : OutputTolerance{relative, relative * small_magnitude()};
}

std::string Expected::why_vacuous() const {
  const Array::Description& array = output_->description();
  if (values_ == output_->start()) {
    return text(reference_, " leaves ", array.name, " as it was at the start");
  }
  for (size_t index = 0; index < array.count; ++index) {
    if (!std::isnan(at(values_, index)) && !same_bytes(values_, output_->start(), index, 1)) {
      return "";
    }
  }
  return text(reference_, " writes nothing but NaN to ", array.name);
}

void Expected::check(const std::vector<char>& found) const {
  struct Faults {
    size_t count = 0;
    size_t first = 0;
  };
  const Array::Description& array = output_->description();
  std::vector<Faults> parts(array.count / kPartElements + 1);
  parallel_for(parts.size(), 4, [&](size_t part) {
    const size_t first = part * kPartElements;
    const size_t count = std::min(kPartElements, array.count - first);
    if (count == 0 || same_bytes(found, values_, first, count)) return;
    for (size_t index = first; index < first + count; ++index) {
      if (!agrees(found, index) && parts[part].count++ == 0) parts[part].first = index;
    }
  });
  Faults all;
  for (const Faults& part : parts) {
    all = {all.count + part.count, all.count == 0 ? part.first : all.first};
  }
  if (all.count == 0) return;
  throw WrongAnswer(text("element ", all.first, " of ", array.name, " is ", shown(found, all.first),
                         ", but ", reference_, " gives ", shown(values_, all.first), " (",
                         all.count, " of ", array.count, " differ)",
                         likely_cause(found, all.first)));
}

double Expected::at(const std::vector<char>& values, size_t index) const {
  const Array::Description& array = output_->description();
  return array.element.read(&values[index * array.element_bytes]);
}

bool Expected::same_bytes(const std::vector<char>& one, const std::vector<char>& other,
                          size_t first, size_t count) const {
  const size_t size = output_->description().element_bytes;
  return std::memcmp(&one[first * size], &other[first * size], count * size) == 0;
}

double Expected::allowed_error(size_t index) const {
  const double magnitude = std::abs(at(values_, index));
  return std::isfinite(magnitude) ? tolerance_.absolute + tolerance_.relative * magnitude : 0;
}

bool Expected::agrees(const std::vector<char>& found, size_t index) const {
  if (same_bytes(found, values_, index, 1)) return true;
  // Two large integers that differ may be the same double.
  if (output_->description().element.exact_digits != nullptr && allowed_error(index) == 0) {
    return false;
  }
  const double one = at(found, index);
  const double right = at(values_, index);
  return is_near(one, right, allowed_error(index)) || (std::isnan(one) && std::isnan(right));
}

/// A value that cancelled to nearly zero carries the rounding of its ordinary neighbours. This is
/// the lower quartile of their sizes, which markers such as FLT_MAX do not inflate.
double Expected::small_magnitude() const {
  const size_t count = output_->description().count;
  std::vector<double> magnitudes;
  for (size_t index = 0; index < count; index += count / 8192 * 2 + 1) {
    const double magnitude = std::abs(at(values_, index));
    if (magnitude > 0 && magnitude < 1e30) magnitudes.push_back(magnitude);
  }
  std::sort(magnitudes.begin(), magnitudes.end());
  return magnitudes.empty() ? 0 : magnitudes[magnitudes.size() / 4];
}

std::string Expected::shown(const std::vector<char>& values, size_t index) const {
  const Array::Description& array = output_->description();
  if (array.element.exact_digits != nullptr) {
    return array.element.exact_digits(&values[index * array.element_bytes]);
  }
  return text(std::setprecision(array.element_bytes >= 8 ? 17 : 9), at(values, index));
}

std::string Expected::likely_cause(const std::vector<char>& found, size_t index) const {
  const double one = at(found, index);
  const double start = at(output_->start(), index);
  if (same_bytes(found, output_->start(), index, 1)) {
    return "; it still has its starting value, so this run did not write it";
  }
  if (std::isnan(one)) {
    return "; a NaN may come from scratch that this run did not write, or from outside an array";
  }
  if (std::abs(one - at(values_, index)) <= 100 * allowed_error(index)) {
    return "; if that is only rounding, allow more with at.tolerance(output, relative, absolute)";
  }
  if (!output_->was_given_values() && start != 0 && std::abs(one) > 0.01 * start &&
      std::abs(at(values_, index)) < 0.01 * start) {
    return text("; it may read the output before writing it, as that starts at ", start);
  }
  return "";
}

}  // namespace stratbench::bench
