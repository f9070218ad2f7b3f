#include <stratbench/bench/check/vacuity.hpp>
#include <stratbench/bench/harness/errors.hpp>

#include <algorithm>
#include <set>

namespace stratbench::bench::checking {
namespace {

/// The start of a run is judged as if it were its end.
bool passes_unwritten(Workspace& workspace, const AnswerKey& key, size_t index) {
  const Output& output = workspace.job().outputs[index];
  return std::all_of(key.trials.begin(), key.trials.end(), [&](const Trial& trial) {
    if (!trial.is_judged || (output.test && !trial.tests[index])) return true;
    if (output.test) {
      workspace.load(trial.starts);
      for (Array& array : workspace.job().arrays) {
        if (array.description().role == Array::Role::output) array.restore(Side::host);
      }
      return passes(trial.tests[index], output, workspace.job(), Side::host);
    }
    const Elements start = key.start_of(index, trial);
    if (output.count) return trial.right[index]->empty();
    return start && key.compare(index, start, trial, true).band == Band::rounding;
  });
}

/// A mask of infinities is fine if the values between them mean something.
std::string why_not_numbers(const Output& output, const Elements& right) {
  size_t not_a_number = 0;
  size_t infinite = 0;
  size_t seen = 0;
  std::set<double> distinct;
  const size_t length = output.length(right);
  for (size_t index = 0; index < length; index += length >> 16U | 1U) {
    for (const Field& field : output.fields) {
      const double value = output.value(right, index, field);
      ++seen;
      not_a_number += std::isnan(value) ? 1 : 0;
      infinite += std::isinf(value) ? 1 : 0;
      if (std::isfinite(value) && distinct.size() < 2) distinct.insert(value);
    }
  }
  const size_t finite = seen - not_a_number - infinite;
  const bool says_little =
      distinct.size() < 2 || 1000 * finite < seen || 10 * not_a_number > 9 * seen;
  if (2 * finite >= seen || !says_little) return "";
  return text("writes ", finite == 0 ? "nothing" : "little", " but ",
              not_a_number > infinite ? "NaN" : "infinities", " to ", output.name);
}

/// The bits of a small integer are a tiny float. In structs that were cast, those recur at a
/// stride.
bool holds_cast_integers(const Output& output, const Elements& right) {
  const size_t length = std::min<size_t>(output.length(right), 4096);
  const Field& field = output.fields.front();
  if (output.fields.size() != 1 || field.number.is_integer() || field.number.bytes < 4)
    return false;
  for (size_t stride = 2; stride <= 16 && 8 * stride <= length; ++stride) {
    std::vector<size_t> tiny(stride);
    std::vector<size_t> ordinary(stride);
    for (size_t index = 0; index < length; ++index) {
      const double magnitude = std::abs(output.value(right, index, field));
      if (magnitude > 0)
        ++(magnitude < 8 * field.number.least_step ? tiny : ordinary)[index % stride];
    }
    for (size_t place = 0; place < stride; ++place) {
      const bool has_floats = *std::max_element(ordinary.begin(), ordinary.end()) > 0;
      if (has_floats && ordinary[place] == 0 && 2 * tiny[place] * stride > length) return true;
    }
  }
  return false;
}

}  // namespace

std::string why_vacuous(Workspace& workspace, const AnswerKey& key) {
  const Job& job = workspace.job();
  if (job.outputs.empty()) return "the race declares no output";
  const std::string& source = key.source_in_messages();
  for (size_t index = 0; index < job.outputs.size(); ++index) {
    const Output& output = job.outputs[index];
    const Elements& right = key.trials.front().right[index];
    if (passes_unwritten(workspace, key, index)) {
      if (output.test) return text("your test of ", output.name, " passes before anything has run");
      const Elements start = key.start_of(index, key.trials.front());
      if (!start || output.count || *start == *right)
        return text(source, " leaves ", output.name, " as it was at the start");
      return text(source, " changes ", output.name, " by no more than the error that is allowed");
    }
    if (output.test) continue;
    if (const std::string cause = why_not_numbers(output, right); !cause.empty())
      return text(source, " ", cause);
    if (holds_cast_integers(output, right)) {
      return text(output.name,
                  " seems to hold structs with integers that were cast to floats, which at.fields "
                  "would compare");
    }
  }
  return "";
}

}  // namespace stratbench::bench::checking
