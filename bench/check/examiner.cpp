#include <stratbench/bench/check/examiner.hpp>
#include <stratbench/bench/harness/errors.hpp>

#include <algorithm>
#include <iomanip>

namespace stratbench::bench::checking {
namespace {

/// With room for the runs that have not been seen, and with one digit.
double generously(double error) {
  if (error == 0) return 0;
  const double decade = std::pow(10, std::floor(std::log10(2 * error)));
  return std::ceil(2 * error / decade) * decade;
}

/// Whether the alteration has reached all that a variant could read. Two layouts of the same
/// integers are altered in different places.
bool is_altered_alike(const Job& job) {
  size_t inputs = 0;
  bool are_all_floats = true;
  for (const Array& array : job.arrays) {
    if (!array.may_vary() || !array.is_read_only()) continue;
    const Fields& fields = array.description().fields;
    const auto is_integer = [](const Field& field) { return field.number.is_integer(); };
    ++inputs;
    are_all_floats &= !fields.empty() && std::none_of(fields.begin(), fields.end(), is_integer);
  }
  return are_all_floats || inputs == 1;
}

}  // namespace

void Finding::add(const Finding& other) {
  largest_error = std::max(largest_error, other.largest_error);
  if (disagreement.empty()) disagreement = other.disagreement;
  for (const auto& [output, limit] : other.needed) {
    ErrorLimit& own = needed.emplace(output, limit).first->second;
    own = {std::max(own.relative, limit.relative), std::max(own.absolute, limit.absolute)};
  }
}

Examiner::Examiner(std::shared_ptr<Job> job, const std::vector<OtherJob>& others,
                   bool alters_fixed_inputs, const std::vector<bool>& must_write_all)
    : workspace(std::move(job)),
      lesson(learn(workspace, others, alters_fixed_inputs, must_write_all)) {
  std::vector<Trial>& all = lesson.key.trials;
  for (size_t index = 1; index < all.size(); ++index) {
    const bool is_valid =
        all[index].is_judged || (lesson.key.is_only_altered() && is_altered_alike(workspace.job()));
    all[index].must_move_the_answer = is_valid && lesson.key.is_moved_by(all[index]);
    can_show_a_kept_result |= all[index].is_judged || lesson.key.is_moved_by(all[index]);
  }
  for (Trial& trial : all) trial.starts = overlaid(trial.starts, lesson.junk.gentle);
  if (all.size() > 1) first_call = all.back();
  // An output that starts as junk needs a trial that starts with the other kind.
  if (Trial harsh = all[all.size() > 1 && all[1].is_judged ? 1 : 0];
      overlaid(harsh.starts, lesson.junk.harsh) != harsh.starts) {
    harsh.starts = overlaid(harsh.starts, lesson.junk.harsh);
    all.push_back(harsh);
  }
}

Finding Examiner::judge(const Trial& trial, Side side, std::optional<uint64_t> fingerprint) const {
  Job& job = workspace.job();
  Finding finding;
  for (size_t index = 0; index < job.outputs.size(); ++index) {
    const Output& output = job.outputs[index];
    if (output.test) {
      const Test& test = trial.tests[index];
      if (test && !passes(test, output, job, side))
        throw WrongAnswer(output.name + " fails your test");
      continue;
    }
    const Difference difference =
        lesson.key.compare(index, workspace.read(index, side, fingerprint), trial);
    if (difference.band == Band::wrong) throw WrongAnswer(difference.message);
    finding.add({difference.largest_error});
    if (difference.band == Band::doubtful)
      finding.add({0, difference.message, {{index, difference.needed}}});
  }
  if (!finding.disagreement.empty() && lesson.key.source->is_reference) {
    throw WrongAnswer(text(finding.disagreement, "; if that is precise enough, allow it with ",
                           lines_that_allow(finding.needed)));
  }
  return finding;
}

const Finding& Examiner::judge_by_fingerprint(const Trial& trial, Side side) {
  const std::pair key(&trial, workspace.fingerprint_of_answer(side));
  const auto known = seen.find(key);
  return known != seen.end() ? known->second : seen[key] = judge(trial, side, key.second);
}

std::string Examiner::lines_that_allow(const std::map<size_t, ErrorLimit>& needed) const {
  const Job& job = workspace.job();
  std::vector<std::string> lines;
  for (const auto& [output, limit] : needed) {
    if (lines.size() == 4) break;
    lines.push_back(job.line_that_allows(job.outputs[output],
                                         {generously(limit.relative), generously(limit.absolute)}));
  }
  return joined(lines, " and ");
}

}  // namespace stratbench::bench::checking
