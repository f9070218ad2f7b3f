#include <stratbench/bench/check/comparison.hpp>
#include <stratbench/bench/check/fingerprint.hpp>
#include <stratbench/bench/harness/errors.hpp>
#include <stratbench/bench/harness/parallel.hpp>

#include <algorithm>
#include <atomic>
#include <iomanip>
#include <numeric>
#include <utility>

namespace stratbench::bench::checking {

/// One number of one element.
struct Comparison::Spot {
  size_t index = 0;
  size_t field = 0;
  double error = 0;
  Band band = Band::rounding;
  /// Whether it is allowed only because other elements move further than this one.
  bool is_excused = false;
};

/// The first and the worst of some spots, and how many elements have any.
struct Comparison::Tally {
  struct Spots {
    size_t elements = 0;
    Spot first;
    Spot worst;
    size_t last_index = 0;

    void add(const Spots& later) {
      if (later.elements == 0) return;
      const bool is_same_element = elements > 0 && last_index == later.first.index;
      if (elements == 0) first = worst = later.first;
      if (std::pair(later.worst.band, later.worst.error) > std::pair(worst.band, worst.error)) {
        worst = later.worst;
      }
      elements += later.elements - (is_same_element ? 1 : 0);
      last_index = later.last_index;
    }
  };

  Spots faults;
  Spots excused;
  double largest_error = 0;
  double largest_relative_error = 0;
};

namespace {

bool are_the_same(const Output& output, const Elements& one, const Elements& other) {
  if (one->size() != other->size()) return false;
  if (!output.is_in_any_order) return one == other || *one == *other;
  return fingerprint_in_any_order(*one, output.element_bytes) ==
         fingerprint_in_any_order(*other, output.element_bytes);
}

/// Integers decide first, since rounding cannot change their order.
Elements sorted(const Output& output, const Elements& values) {
  Fields keys;
  for (const bool integers : {true, false}) {
    for (const Field& field : output.fields) {
      if (field.number.is_integer() == integers) keys.push_back(field);
    }
  }
  const auto key = [&](size_t index, const Field& field) {
    const double value = output.value(values, index, field);
    return std::isnan(value) ? INFINITY : value;
  };
  std::vector<std::pair<double, size_t>> order(output.length(values));
  for (size_t index = 0; index < order.size(); ++index) order[index] = {key(index, keys[0]), index};
  std::sort(order.begin(), order.end(), [&](const auto& a, const auto& b) {
    if (a.first != b.first) return a.first < b.first;
    for (const Field& field : keys) {
      if (key(a.second, field) != key(b.second, field))
        return key(a.second, field) < key(b.second, field);
      // Two large integers that differ may be the same double.
      const int by_bytes = std::memcmp(output.at(values, a.second, field),
                                       output.at(values, b.second, field), field.number.bytes);
      if (by_bytes != 0 && field.number.is_integer()) return by_bytes < 0;
    }
    return false;
  });
  auto in_order = std::make_shared<std::vector<char>>();
  in_order->reserve(values->size());
  for (const auto& [_, index] : order) {
    const char* const element = &(*values)[index * output.element_bytes];
    in_order->insert(in_order->end(), element, element + output.element_bytes);
  }
  return in_order;
}

std::string briefly(double number) { return text(std::setprecision(3), number); }

}  // namespace

Comparison::Comparison(const Output& output, Evidence evidence, std::string source)
    : output_(output), evidence_(std::move(evidence)), source_(std::move(source)) {}

Difference Comparison::between(Elements found, Elements right, const Elements& start,
                               bool is_hasty) const {
  if (found->size() != right->size()) {
    return {Band::wrong,
            0,
            {0, 0},
            text(output_.name, " has ", output_.length(found), " elements, but ", source_,
                 " gives ", output_.length(right))};
  }
  if (are_the_same(output_, found, right)) return {};
  if (!yardstick_) yardstick_ = std::make_shared<Yardstick>(output_, evidence_);
  if (output_.is_in_any_order) {
    right = sorted(output_, right);
    found = aligned(sorted(output_, found), right);
  }
  Tally all = tally(found, right, is_hasty);
  if (all.faults.elements == 0 && all.excused.elements > 0) {
    // A few elements hardly move by chance. Many are a part of the array that has a scale of its
    // own.
    const Number& number = output_.fields[all.excused.first.field].number;
    const double by_chance = static_cast<double>(output_.length(right)) *
                             (1e-3 + 10 * Yardstick::share_of_movement(number));
    if (static_cast<double>(all.excused.elements) > by_chance + 3 * std::sqrt(by_chance)) {
      all.faults = all.excused;
      all.faults.worst.band = Band::doubtful;
    }
  }
  Difference difference{all.faults.worst.band, all.largest_error};
  if (difference.band == Band::rounding || is_hasty) return difference;
  const double relative = all.largest_relative_error;
  const bool is_single = output_.length(right) * output_.fields.size() == 1;
  const double typical = yardstick_->typical_magnitude(all.faults.worst.field);
  difference.needed =
      is_single ? ErrorLimit{2 * relative, 0} : ErrorLimit{relative, relative * typical};
  if (!std::isfinite(relative)) difference.needed = {0, all.largest_error};
  difference.message = in_words(all, found, right, output_.is_in_any_order ? nullptr : start);
  return difference;
}

Comparison::Spot Comparison::judge(const char* found, const Elements& right, size_t index,
                                   size_t field) const {
  const Field& part = output_.fields[field];
  const Number& number = part.number;
  Spot spot{index, field};
  if (std::memcmp(found + part.offset, output_.at(right, index, part), number.bytes) == 0)
    return spot;
  const double one = number.read(found + part.offset);
  const double expected = output_.value(right, index, part);
  if (std::isnan(one) && std::isnan(expected)) return spot;
  if (!std::isfinite(one) || !std::isfinite(expected)) return {index, field, INFINITY, Band::wrong};

  spot.error = std::abs(one - expected);
  const double limit =
      part.limit ? part.limit->absolute + part.limit->relative * std::abs(expected) : 0;
  if (number.is_integer()) {
    const bool is_same_bool = number.bytes == 1 && spot.error == 0;
    if (!is_same_bool && (limit == 0 || spot.error > limit)) spot.band = Band::wrong;
    return spot;
  }
  if (spot.error <= (part.limit ? limit : Yardstick::few_steps(number, expected))) return spot;
  const Allowance allowed = yardstick_->at(index, field, expected);
  if (yardstick_->is_plainly_wrong(spot.error, allowed, index, field)) {
    spot.band = Band::wrong;
  } else if (part.limit || spot.error > allowed.rounding) {
    spot.band = Band::doubtful;
  } else {
    spot.is_excused = spot.error > allowed.on_its_own_scale;
  }
  return spot;
}

Comparison::Tally Comparison::tally(const Elements& found, const Elements& right,
                                    bool is_hasty) const {
  constexpr size_t kPartElements = 1U << 14U;
  const size_t length = output_.length(right);
  const size_t bytes = output_.element_bytes;
  std::vector<Tally> parts((length + kPartElements - 1) / kPartElements);
  std::atomic<bool> has_seen_enough = false;
  parallel_for(parts.size(), 8, [&](size_t number) {
    const size_t first = number * kPartElements;
    const size_t end = std::min(first + kPartElements, length);
    if (has_seen_enough ||
        std::memcmp(&(*found)[first * bytes], &(*right)[first * bytes], (end - first) * bytes) == 0)
      return;
    Tally part;
    for (size_t index = first; index < end; ++index) {
      for (size_t field = 0; field < output_.fields.size(); ++field) {
        const Spot spot = judge(&(*found)[index * bytes], right, index, field);
        if (spot.band != Band::rounding) part.faults.add({1, spot, spot, index});
        if (spot.is_excused) part.excused.add({1, spot, spot, index});
        if (spot.error == 0) continue;
        const double size = std::abs(output_.value(right, index, output_.fields[field])) +
                            yardstick_->typical_magnitude(field);
        part.largest_error = std::max(part.largest_error, spot.error);
        part.largest_relative_error = std::max(part.largest_relative_error, spot.error / size);
      }
    }
    if (is_hasty && part.faults.worst.band == Band::wrong) has_seen_enough = true;
    parts[number] = part;
  });
  Tally all;
  for (const Tally& part : parts) {
    all.faults.add(part.faults);
    all.excused.add(part.excused);
    all.largest_error = std::max(all.largest_error, part.largest_error);
    all.largest_relative_error = std::max(all.largest_relative_error, part.largest_relative_error);
  }
  return all;
}

/// Elements whose first floats are nearly equal may be sorted either way round.
Elements Comparison::aligned(const Elements& found, const Elements& right) const {
  constexpr size_t kReach = 4096;
  const size_t bytes = output_.element_bytes;
  const size_t length = output_.length(right);
  auto moved = std::make_shared<std::vector<char>>(*found);
  const auto fits = [&](size_t own, size_t index) {
    for (size_t field = 0; field < output_.fields.size(); ++field) {
      if (judge(&(*moved)[own * bytes], right, index, field).band != Band::rounding) return false;
    }
    return true;
  };
  size_t searches_in_vain = 0;
  for (size_t index = 0; index < length && output_.fields.size() > 1 && searches_in_vain < 16;
       ++index) {
    size_t own = index;
    const size_t end = std::min(index + kReach, length);
    while (own < end && !fits(own, index)) ++own;
    if (own == end) {
      ++searches_in_vain;
      continue;
    }
    char* const place = &(*moved)[index * bytes];
    std::rotate(place, &(*moved)[own * bytes], &(*moved)[own * bytes] + bytes);
  }
  return moved;
}

std::string Comparison::in_words(const Tally& tally, const Elements& found, const Elements& right,
                                 const Elements& start) const {
  const auto& [elements, first, worst, _] = tally.faults;
  const auto shown = [&](const Elements& values, const Spot& spot) {
    return output_.shown(values, spot.index, output_.fields[spot.field]);
  };
  const auto where = [&](const Spot& spot) {
    return output_.where(spot.index, output_.fields[spot.field]);
  };
  std::string message =
      text(where(first), " is ", shown(found, first), ", but ", source_, " gives ",
           shown(right, first), " (", elements, " of ", output_.length(right), " differ)");
  const Field& field = output_.fields[first.field];
  const double one = output_.value(found, first.index, field);
  if (output_.is_opaque()) {
    message +=
        "; a struct is compared byte by byte, padding too, until at.fields declares its fields";
  } else if (start && std::memcmp(output_.at(found, first.index, field),
                                  output_.at(start, first.index, field), field.number.bytes) == 0) {
    message += "; it still has its starting value, so this run did not write it";
  } else if (std::isnan(one)) {
    message +=
        "; a NaN may come from scratch that this run did not write, or from outside an array";
  }
  if (worst.index != first.index || worst.field != first.field) {
    message += text("; the worst is ", where(worst), ", which is ", shown(found, worst),
                    " and not ", shown(right, worst));
  }
  if (std::isfinite(worst.error) && !output_.is_opaque())
    message += text("; the worst error is ", briefly(worst.error));
  return message;
}

bool differ_clearly(const Output& output, const Elements& one, const Elements& other,
                    double noise) {
  if (are_the_same(output, one, other)) return false;
  if (one->size() != other->size() || output.is_in_any_order) return true;
  for (size_t index = 0; index < output.length(one); ++index) {
    for (const Field& field : output.fields) {
      const double value = output.value(one, index, field);
      const double apart = std::abs(value - output.value(other, index, field));
      const double scatter = field.number.is_integer() ? 0 : noise * std::abs(value);
      const double limit =
          field.limit ? field.limit->relative * std::abs(value) + field.limit->absolute : 0;
      if (apart > 2 * Yardstick::few_steps(field.number, value) + scatter + limit) return true;
    }
  }
  return false;
}

}  // namespace stratbench::bench::checking
