#include <stratbench/bench/check/sample.hpp>
#include <stratbench/bench/check/yardstick.hpp>

#include <cfloat>
#include <utility>

namespace stratbench::bench::checking {
namespace {

/// A job whose inputs were not declared is taken to read this many numbers.
constexpr double kUnknownInputNumbers = 1e6;

/// An error of this part of an element's movement is no longer a matter of precision. TF32 against
/// FP32 is a hundred times less.
constexpr double kPlainShare = 0.1;

}  // namespace

double Yardstick::few_steps(const Number& number, double expected) {
  return (number.bytes >= 4 ? 3 : 1.5) *
         std::max(number.epsilon * std::abs(expected), number.least_step);
}

double Yardstick::share_of_movement(const Number& number) {
  return number.bytes >= 8 ? 1e-9 : number.bytes == 4 ? 1e-4 : 4 * number.epsilon;
}

Yardstick::Yardstick(const Output& output, Evidence evidence)
    : output_(output),
      evidence_(std::move(evidence)),
      length_(output.length(evidence_.answers.front())),
      columns_(output.fields.size()) {
  // Elements can be followed from one answer to the next only if they keep their places.
  const auto differs_in_length = [&](const Elements& each) {
    return output.length(each) != length_;
  };
  if (output.is_in_any_order ||
      std::any_of(evidence_.answers.begin(), evidence_.answers.end(), differs_in_length)) {
    evidence_.answers.resize(1);
    evidence_.starts.clear();
    evidence_.like_inputs.clear();
  }
  if (evidence_.input_numbers == 0) evidence_.input_numbers = kUnknownInputNumbers;
  for (size_t field = 0; field < columns_.size(); ++field) {
    if (!output.fields[field].number.is_integer()) survey(field);
  }
}

void Yardstick::survey(size_t field) {
  Column& column = columns_[field];
  const auto value = [&](size_t index) {
    return output_.value(evidence_.answers.front(), index, output_.fields[field]);
  };
  const std::vector<double> values = sample_of(length_, value);
  std::vector<double> distinct = values;
  distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
  const std::vector<double> magnitudes =
      sample_of(distinct.size(), [&](size_t index) { return std::abs(distinct[index]); });
  column.magnitude = quantile(magnitudes, 0.5);
  column.scatter =
      distinct.size() < 4 ? INFINITY : quantile(distinct, 0.75) - quantile(distinct, 0.25);
  for (const double each : distinct) {
    const auto [first, last] = std::equal_range(values.begin(), values.end(), each);
    if (last - first >= 3 && std::abs(each) > 10 * quantile(magnitudes, 0.9)) {
      column.markers.push_back(each);
    }
  }

  const auto range = [&](size_t index) {
    double magnitude = 0;
    return range_over_inputs(index, field, magnitude);
  };
  column.follows_inputs = evidence_.answers.size() > 1 && !sample_of(length_, range).empty();
  find_origins(field);
  const std::vector<double> movements =
      sample_of(length_, [&](size_t index) { return motion(index, field, value(index)).movement; });
  column.typical_movement = quantile(movements, 0.5);
  largest_movement_ = std::max(largest_movement_, quantile(movements, 1));
}

/// A step from one grid to the next is an update like one in place. But an input that the job gives
/// back, as a transform and its inverse do, differs from the answer by nothing but rounding.
void Yardstick::find_origins(size_t field) {
  const Field& part = output_.fields[field];
  Column& column = columns_[field];
  const auto typical_distance = [&](const std::vector<Elements>& origins) {
    const auto distance = [&](size_t index) { return distance_from(origins, index, part); };
    return quantile(sample_of(length_, distance), 0.5);
  };
  column.origins = evidence_.starts;
  double least = column.origins.empty() ? INFINITY : typical_distance(column.origins);
  for (const std::vector<Elements>& input : evidence_.like_inputs) {
    const double distance = typical_distance(input);
    if (distance >= least || distance < 8 * part.number.epsilon * column.magnitude) continue;
    least = distance;
    column.origins = input;
  }
}

double Yardstick::range_over_inputs(size_t index, size_t field, double& magnitude) const {
  const std::vector<double>& markers = columns_[field].markers;
  double low = INFINITY;
  double high = -INFINITY;
  for (const Elements& answer : evidence_.answers) {
    const double value = output_.value(answer, index, output_.fields[field]);
    if (!std::isfinite(value) || std::binary_search(markers.begin(), markers.end(), value))
      continue;
    low = std::min(low, value);
    high = std::max(high, value);
    magnitude = std::max(magnitude, std::abs(value));
  }
  return std::max(high - low, 0.0);
}

double Yardstick::distance_from(const std::vector<Elements>& origins, size_t index,
                                const Field& field) const {
  double distance = 0;
  for (size_t set = 0; set < origins.size(); ++set) {
    const double apart = output_.value(evidence_.answers[set], index, field) -
                         output_.value(origins[set], index, field);
    distance = std::isnan(apart) ? INFINITY : std::max(distance, std::abs(apart));
  }
  return distance;
}

Yardstick::Motion Yardstick::motion(size_t index, size_t field, double expected) const {
  const Column& column = columns_[field];
  Motion found{std::min(std::abs(expected), column.scatter), std::abs(expected), 0};
  if (column.follows_inputs) found.movement = range_over_inputs(index, field, found.magnitude);
  found.net = found.magnitude;
  if (!column.origins.empty()) {
    const double step = distance_from(column.origins, index, output_.fields[field]);
    found.movement = std::min(found.movement, step);
    found.net = std::min(found.net, step);
  }
  return found;
}

Allowance Yardstick::at(size_t index, size_t field, double expected) const {
  const Field& part = output_.fields[field];
  Motion own = motion(index, field, expected);
  // With few sets of inputs, some elements hardly move by chance.
  double movement = std::max(own.movement, columns_[field].typical_movement);
  if (part.other_part) {
    const size_t other = *part.other_part > part.offset ? field + 1 : field - 1;
    const double its_value = output_.value(evidence_.answers.front(), index, output_.fields[other]);
    if (!output_.is_in_any_order && index < length_) {
      own.movement = std::max(own.movement, motion(index, other, its_value).movement);
    }
    movement = std::max({movement, own.movement, columns_[other].typical_movement});
  }

  // An element may be a sum of its even share of the inputs, or of as many as its size suggests.
  const double inputs = evidence_.input_numbers;
  const double by_size = evidence_.input_magnitude > 0 ? own.net / evidence_.input_magnitude : 0;
  const double even_share =
      inputs / static_cast<double>(std::max<size_t>(length_, 1) * columns_.size());
  const double terms = std::max({std::min(by_size, inputs), even_share, 1.0});
  // Halves are summed in float. The roundings of a sum add up as a random walk does.
  const double roundoff = std::min<double>(part.number.epsilon, FLT_EPSILON) / 2;
  const double share = share_of_movement(part.number);
  const auto rounding_for = [&](double moved) {
    const double of_a_sum = roundoff * std::sqrt(terms) * (2 * own.magnitude + 8 * moved);
    const double of_a_chain = std::min(64 * part.number.epsilon * std::abs(expected), 0.02 * moved);
    return few_steps(part.number, expected) + share * moved + of_a_chain + of_a_sum;
  };
  const double rounding = rounding_for(movement);

  // If the terms have one sign, the sum dwarfs its movement, and every rounding may go the same
  // way.
  const double dwarfs =
      columns_[field].follows_inputs ? std::pow(own.magnitude / movement, 2) : terms;
  const double of_a_biased_sum = roundoff * std::min(terms, 16 * dwarfs) * own.magnitude;
  // An element that cancels to nothing holds only the rounding of larger ones.
  const double of_cancelling = share * largest_movement_;
  const double on_its_own_scale = rounding_for(own.movement) + kPlainShare / 2 * own.movement;
  return {rounding, std::max({3 * rounding, of_a_biased_sum, of_cancelling}), movement,
          own.movement > 0 ? on_its_own_scale : INFINITY};
}

/// The start of a prefix sum moves far less than the rest. Its neighbours show that this is no
/// chance.
bool Yardstick::is_plainly_wrong(double error, const Allowance& allowed, size_t index,
                                 size_t field) const {
  constexpr size_t kNeighbours = 4;
  if (error <= allowed.doubt) return false;
  if (error > kPlainShare * allowed.movement) return true;
  if (!columns_[field].follows_inputs || index >= length_) return false;
  const size_t end = std::min(index + kNeighbours + 1, length_);
  for (size_t other = index - std::min(index, kNeighbours); other < end; ++other) {
    double magnitude = 0;
    const double moved = range_over_inputs(other, field, magnitude);
    if (moved == 0 || error <= 3 * kPlainShare * moved) return false;
  }
  return true;
}

}  // namespace stratbench::bench::checking
