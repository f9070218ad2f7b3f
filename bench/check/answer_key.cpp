#include <stratbench/bench/check/answer_key.hpp>
#include <stratbench/bench/check/sample.hpp>

#include <utility>

namespace stratbench::bench::checking {
namespace {

/// Adds how many numbers the job reads, and how large the largest kind of them is.
void weigh_inputs(const Job& job, const Starts& starts, Evidence& evidence) {
  for (size_t index = 0; index < starts.size(); ++index) {
    const Array::Description& array = job.arrays[index].description();
    if (!job.arrays[index].was_given_values()) continue;
    const size_t numbers = array.fields.empty() ? array.element_bytes / 4 : array.fields.size();
    evidence.input_numbers += static_cast<double>(array.count * numbers);
    // An ensemble's many arrays are alike.
    if (array.fields.empty() || array.fields[0].number.is_integer() || index >= 256) continue;
    const std::vector<char>& values = *starts[index]->values();
    const auto magnitude = [&](size_t element) {
      return std::abs(array.fields[0].number.read(
          &values[element * array.element_bytes + array.fields[0].offset]));
    };
    evidence.input_magnitude =
        std::max(evidence.input_magnitude, quantile(sample_of(array.count, magnitude), 0.5));
  }
}

bool are_alike(const Array::Description& one, const Array::Description& other) {
  const auto same = [](const Field& a, const Field& b) {
    return a.offset == b.offset && a.number.bytes == b.number.bytes &&
           a.number.epsilon == b.number.epsilon;
  };
  return one.count == other.count && one.element_bytes == other.element_bytes &&
         std::equal(one.fields.begin(), one.fields.end(), other.fields.begin(), other.fields.end(),
                    same);
}

}  // namespace

AnswerKey::AnswerKey(const Workspace& workspace, const Source& its_source,
                     std::vector<Trial> its_trials, double noise)
    : trials(std::move(its_trials)), source(&its_source), job_(&workspace.job()), noise_(noise) {
  Evidence of_inputs;
  weigh_inputs(*job_, trials.front().starts, of_inputs);
  const bool is_first = source == &job_->sources.front();
  source_in_messages_ = source->name + (source->is_reference ? ""
                                        : is_first           ? ", the first variant,"
                                                             : ", the first sound variant,");
  // Among many outputs, each has its share of the inputs.
  if (job_->outputs.size() > 16)
    of_inputs.input_numbers /= static_cast<double>(job_->outputs.size()) / 16;
  for (size_t output = 0; output < job_->outputs.size(); ++output) {
    Evidence evidence = evidence_on(output);
    evidence.input_numbers = of_inputs.input_numbers;
    evidence.input_magnitude = of_inputs.input_magnitude;
    comparisons_.emplace_back(job_->outputs[output], std::move(evidence), source_in_messages_);
  }
}

Evidence AnswerKey::evidence_on(size_t index) const {
  const Output& output = job_->outputs[index];
  // The scatter of an answer that does not follow the inputs is no movement.
  std::vector<const Trial*> moving;
  for (const Trial& trial : trials) {
    if (moving.empty() || (trial.is_judged && differ_clearly(output, trial.right[index],
                                                             trials[0].right[index], noise_))) {
      moving.push_back(&trial);
    }
  }
  Evidence evidence;
  for (const Trial* const trial : moving) evidence.answers.push_back(trial->right[index]);
  if (output.arrays.size() != 1 || output.count) return evidence;
  const Array& own = *output.arrays.front();
  const auto starts_of = [&](const Array& array) {
    std::vector<Elements> starts;
    starts.reserve(moving.size());
    for (const Trial* const trial : moving)
      starts.push_back(output.without_padding(trial->starts[array.place()]->values()));
    return starts;
  };
  if (own.was_given_values()) evidence.starts = starts_of(own);
  // A step's input is declared near its output, and an ensemble has too many arrays to try all.
  constexpr size_t kReach = 16;
  const size_t end = std::min(own.place() + kReach, job_->arrays.size());
  for (size_t place = own.place() - std::min(own.place(), kReach); place < end; ++place) {
    const Array& array = job_->arrays[place];
    if (array.is_read_only() && are_alike(array.description(), own.description())) {
      evidence.like_inputs.push_back(starts_of(array));
    }
  }
  return evidence;
}

Difference AnswerKey::compare(size_t output, const Elements& found, const Trial& trial,
                              bool is_hasty) const {
  if (job_->outputs[output].test) return {};
  return comparisons_[output].between(found, trial.right[output],
                                      is_hasty ? nullptr : start_of(output, trial), is_hasty);
}

bool AnswerKey::is_near(const Answer& found, const Trial& trial) const {
  if (found.size() != comparisons_.size() || trial.right.size() != found.size()) return false;
  for (size_t output = 0; output < found.size(); ++output) {
    if (compare(output, found[output], trial, true).band == Band::wrong) return false;
  }
  return true;
}

bool AnswerKey::is_moved_by(const Trial& trial) const {
  for (size_t index = 0; index < job_->outputs.size(); ++index) {
    const Output& output = job_->outputs[index];
    if (!output.test && differ_clearly(output, trial.right[index], trials[0].right[index], noise_))
      return true;
  }
  return false;
}

Elements AnswerKey::start_of(size_t index, const Trial& trial) const {
  const Output& output = job_->outputs[index];
  if (output.arrays.size() != 1) return nullptr;
  return output.without_padding(trial.starts[output.arrays.front()->place()]->values());
}

bool passes(const Test& test, const Output& output, Job& job, Side side) {
  for (Array& array : job.arrays) {
    if (side == Side::device && array.description().role == Array::Role::output) array.fetch();
  }
  return test(output.arrays.front()->on(Side::host));
}

}  // namespace stratbench::bench::checking
