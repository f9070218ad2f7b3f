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

Checker::Checker(const MakeJob& make, const Options& options)
    : tries_other_inputs_(options.tries_other_inputs) {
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

bool Checker::can_show_a_kept_result() const { return examiner_->can_show_a_kept_result; }

std::vector<PointCondition> Checker::conditions() const {
  std::vector<PointCondition> conditions;
  if (!examiner_->findings.empty()) {
    Finding all;
    for (const auto& [name, finding] : examiner_->findings) all.add(finding);
    conditions.push_back(
        {"disagreement", text("the variants disagree by too much for rounding, and by too little "
                              "to call one wrong. In ",
                              examiner_->findings.begin()->first, ", ", all.disagreement,
                              ". Either may be the less exact; a reference would decide, and ",
                              examiner_->lines_that_allow(all.needed), " would allow it")});
  }
  if (tries_other_inputs_ && !examiner_->first_call && !job().has_constants()) {
    conditions.push_back(
        {"fixed_inputs",
         "no input could be varied, so an answer that the set-up has prepared would "
         "pass; declare the inputs, and draw one of them from at.seed"});
  }
  return conditions;
}

void Checker::make_first_call(Side side, const std::function<void()>& call) const {
  Workspace& workspace = examiner_->workspace;
  const auto call_on = [&](const Trial& trial) {
    // A case is checked before the next one is prepared, so any damage is already paid for.
    examiner_->last_to_run = nullptr;
    workspace.repair(side);
    workspace.load(trial.starts);
    workspace.restore(side);
    call();
  };
  const std::optional<Trial>& first = examiner_->first_call;
  if (!first) return call_on(examiner_->trials().front());
  try {
    call_on(*first);
  } catch (const CudaError&) {
    throw;
  } catch (const std::exception&) {
    // Right code may refuse inputs that we have altered.
    if (!first->is_altered) throw;
    call_on(examiner_->trials().front());
  }
}

std::unique_ptr<StrategyInstance> Checker::watch(Suspect suspect,
                                                 std::unique_ptr<StrategyInstance> instance) const {
  return std::make_unique<Watched>(*examiner_, std::move(suspect), std::move(instance));
}

}  // namespace stratbench::bench::checking
