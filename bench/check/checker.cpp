#include <stratbench/bench/check/checker.hpp>
#include <stratbench/bench/check/vacuity.hpp>
#include <stratbench/bench/check/watched.hpp>

#include <algorithm>
#include <utility>

namespace stratbench::bench::checking {
namespace {

/// Which outputs the first variant writes wholly at the measured size. A reference needs no such
/// help.
std::vector<bool> wholly_written(const MakeJob& make, uint64_t seed) {
  try {
    Workspace workspace(make(seed));
    const std::vector<Source>& sources = workspace.job().sources;
    if (sources.empty() || sources.front().is_reference) return {};
    return learn(workspace, {}, false, {}).writes_all;
  } catch (const std::exception&) {
    return {};
  }
}

}  // namespace

Checker::Checker(const MakeJob& make, const Options& options) {
  const std::vector<bool> must_write_all = options.make_measured
                                               ? wholly_written(options.make_measured, options.seed)
                                               : std::vector<bool>{};
  const std::vector<OtherJob> others =
      options.tries_other_inputs ? make_other_jobs(make, options.seed) : std::vector<OtherJob>{};
  try {
    examiner_ = std::make_unique<Examiner>(make(options.seed), others, options.tries_other_inputs,
                                           must_write_all);
  } catch (const NoAnswer& failure) {
    // At an odd size the harness puts any other error down to the set-up.
    if (options.make_measured) throw WrongAnswer(failure.what());
    throw;
  }
  tries_other_inputs_ = options.tries_other_inputs;
  // A pattern goes on to read its problem on the host.
  examiner_->workspace.load(examiner_->trials().front().starts);
  examiner_->workspace.restore(Side::host);

  // An update in place may leave an element as it was, as reversing leaves the middle one.
  const std::deque<Output>& outputs = job().outputs;
  for (size_t index = 0;
       index < std::min(must_write_all.size(), outputs.size()) && options.is_within_range;
       ++index) {
    if (!must_write_all[index] || examiner_->lesson.writes_all[index] ||
        outputs[index].arrays.front()->was_given_values())
      continue;
    throw WrongAnswer(text("no variant writes all of ", outputs[index].name,
                           ", as they do at the size that is measured"));
  }
}

Checker::~Checker() = default;

Job& Checker::job() const { return examiner_->workspace.job(); }

std::string Checker::why_vacuous() const {
  return checking::why_vacuous(examiner_->workspace, examiner_->lesson.key);
}

std::vector<PointCondition> Checker::conditions() const {
  std::vector<PointCondition> conditions;
  if (!examiner_->findings.empty()) {
    Finding all;
    std::vector<std::string> names;
    for (const auto& [name, finding] : examiner_->findings) {
      all.add(finding);
      names.push_back(name);
    }
    conditions.push_back(
        {"disagreement", text("the variants disagree by too much for rounding, and by too little "
                              "to call one wrong. In ",
                              names.front(), ", ", all.disagreement,
                              ". Either may be the less exact; a reference would decide, and ",
                              examiner_->lines_that_allow(all.needed), " would allow it")});
  }
  if (tries_other_inputs_ && !examiner_->first_call) {
    conditions.push_back({"fixed_inputs",
                          "there were no other inputs to check with, so a cached result would "
                          "pass; declare the inputs, and draw them from the seed"});
  }
  return conditions;
}

void Checker::prepare_first_call(Side side) const {
  Workspace& workspace = examiner_->workspace;
  // A case is checked before the next one is prepared, so any damage is already paid for.
  examiner_->last_to_run = nullptr;
  workspace.repair(side);
  workspace.load(
      (examiner_->first_call ? *examiner_->first_call : examiner_->trials().front()).starts);
  workspace.restore(side);
}

std::unique_ptr<StrategyInstance> Checker::watch(Suspect suspect,
                                                 std::unique_ptr<StrategyInstance> instance) const {
  return std::make_unique<Watched>(*examiner_, std::move(suspect), std::move(instance));
}

}  // namespace stratbench::bench::checking
