#include <stratbench/bench/check/watched.hpp>
#include <stratbench/bench/harness/clock/stopwatch.hpp>
#include <stratbench/bench/harness/clock/watchdog.hpp>
#include <stratbench/core/stream.hpp>

#include <algorithm>
#include <iomanip>
#include <utility>

namespace stratbench::bench::checking {
namespace {

constexpr const char* kUnsteadyCause =
    "; it was right in another run, so it has a data race or keeps something from run to run";
constexpr const char* kStaleCause =
    "it may keep a result from an earlier run, lean on what another variant has left, or use a "
    "copy of an input that was not declared; declare an input that a variant may prepare from, "
    "such as weights, with constant in place of input";

/// Thrown for a fault that no other run could explain further.
struct Damage : WrongAnswer {
  using WrongAnswer::WrongAnswer;
};

}  // namespace

Watched::Watched(Examiner& examiner, Suspect suspect, std::unique_ptr<StrategyInstance> instance)
    : examiner_(examiner),
      workspace_(examiner.workspace),
      suspect_(std::move(suspect)),
      instance_(std::move(instance)) {}

Watched::~Watched() {
  std::vector<Watched*>& passed = examiner_.passed;
  passed.erase(std::remove(passed.begin(), passed.end(), this), passed.end());
  if (examiner_.last_to_run == this) examiner_.last_to_run = nullptr;
}

void Watched::take_over() {
  if (!damage_.empty()) fail(damage_);
  Watched* const last = std::exchange(examiner_.last_to_run, this);
  if (last == this) return;
  restores_everything_ = true;
  const std::string damage =
      workspace_.repair(last != nullptr ? last->suspect_.side : suspect_.side);
  if (last != nullptr && last->damage_.empty()) last->damage_ = damage;
}

void Watched::poison() {
  take_over();
  restores_everything_ = true;
  workspace_.poison(suspect_.side);
  instance_->poison();
}

void Watched::reset() {
  take_over();
  if (std::exchange(restores_everything_, false) || !footprints_) {
    workspace_.load(examiner_.trials().front().starts);
    workspace_.restore(suspect_.side);
  } else {
    restore_for_timing(*footprints_);
  }
  instance_->reset();
}

void Watched::restore_for_timing(std::vector<Footprint>& footprints) {
  for (const Footprint& footprint : footprints) footprint.restore();
  if (footprints_to_confirm_ > 0) {
    --footprints_to_confirm_;
    const auto has_moved = [](const Footprint& each) { return !each.restored_everything(); };
    footprints.erase(std::remove_if(footprints.begin(), footprints.end(), has_moved),
                     footprints.end());
  }
  std::vector<const Array*> restored;
  restored.reserve(footprints.size());
  for (const Footprint& footprint : footprints) restored.push_back(&footprint.array());
  workspace_.restore(suspect_.side, restored);
}

void Watched::check() {
  try {
    workspace_.job().collect(suspect_.side);
    judge(examiner_.trials().front());
  } catch (const Damage& damage) {
    fail(damage.what());
  } catch (const WrongAnswer& wrong) {
    fail(wrong.what() + (has_been_right_ ? kUnsteadyCause : suspect_.advice));
  }
  if (footprints_) return;
  footprints_.emplace();
  for (Array& array : workspace_.job().arrays) {
    if (suspect_.side == Side::host || array.is_read_only() || !array.start() ||
        array.description().is_collected)
      continue;
    if (auto footprint = Footprint::of_last_run(array))
      footprints_->push_back(std::move(*footprint));
  }
}

void Watched::check_at_once() {
  workspace_.job().collect(suspect_.side);
  static_cast<void>(examiner_.judge(examiner_.trials().front(), suspect_.side));
  instance_->check_at_once();
}

std::optional<Repetition> Watched::repetition() {
  std::optional<Repetition> repetition = instance_->repetition();
  if (!repetition) return repetition;
  repetition->is_right = [this] {
    try {
      workspace_.job().collect(suspect_.side);
      static_cast<void>(examiner_.judge_by_fingerprint(examiner_.trials().front(), suspect_.side));
      return workspace_.repair(suspect_.side).empty();
    } catch (const WrongAnswer&) {
      return false;
    }
  };
  std::vector<Array*> read_again;
  for (Array& array : workspace_.job().arrays) {
    const bool starts_as_junk = examiner_.lesson.junk.gentle[array.place()] != nullptr;
    if (array.is_read_only() || array.description().is_collected) continue;
    if (array.start() && !starts_as_junk && array.is_on(suspect_.side))
      read_again.push_back(&array);
  }
  if (read_again.empty()) return repetition;
  // A footprint that is not yet confirmed may be dropped, and a graph would outlive it.
  const bool has_footprints = footprints_ && footprints_to_confirm_ == 0;
  repetition->restore = [this, read_again, has_footprints](cudaStream_t stream) {
    for (Array* const array : read_again) {
      const Footprint* own = nullptr;
      for (size_t index = 0; has_footprints && index < footprints_->size(); ++index) {
        if (&(*footprints_)[index].array() == array) own = &(*footprints_)[index];
      }
      own != nullptr ? own->restore(stream) : array->restore(suspect_.side, stream);
    }
  };
  return repetition;
}

void Watched::expect_no_damage() {
  if (const std::string damage = workspace_.repair(suspect_.side); !damage.empty())
    throw Damage(damage);
}

void Watched::judge(const Trial& trial, bool looks_for_damage) {
  if (looks_for_damage) expect_no_damage();
  finding_.add(examiner_.judge_by_fingerprint(trial, suspect_.side));
  if (trial.starts == examiner_.trials().front().starts) instance_->check();
  if (!finding_.disagreement.empty()) examiner_.findings[suspect_.name].add(finding_);
  has_been_right_ = true;
}

double Watched::run_on(const Trial& trial, cudaStream_t stream, Start start) {
  take_over();
  restores_everything_ = true;
  workspace_.load(trial.starts, start == Start::reloaded);
  if (start == Start::poisoned) workspace_.poison(suspect_.side);
  workspace_.restore(suspect_.side);
  instance_->poison();
  instance_->reset();
  renew_deadline();
  const Stopwatch stopwatch;
  instance_->run(stream);
  if (suspect_.side == Side::device) STRATBENCH_CHECK(cudaDeviceSynchronize());
  const double seconds = stopwatch.seconds();
  if (!first_run_seconds_) first_run_seconds_ = seconds;
  workspace_.job().collect(suspect_.side);
  return seconds;
}

/// The inputs may not be valid for it, so it may refuse them, and a solver may never converge.
void Watched::run_unjudged(const Trial& trial, cudaStream_t stream, Start start) {
  const bool is_limited = instance_->limit_passes(8);
  try {
    run_on(trial, stream, start);
  } catch (const CudaError&) {
    throw;
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
  }
  workspace_.repair(suspect_.side);
  if (is_limited) instance_->limit_passes(UINT64_MAX);
}

/// Only to find the cause of a fault, so it leaves no mark on the findings.
bool Watched::is_right_on(const Trial& trial, cudaStream_t stream) {
  try {
    run_on(trial, stream);
    expect_no_damage();
    static_cast<void>(examiner_.judge(trial, suspect_.side));
    if (trial.starts == examiner_.trials().front().starts) instance_->check();
    return true;
  } catch (const WrongAnswer&) {
    return false;
  }
}

std::string Watched::likely_cause(const Trial& trial, cudaStream_t stream) {
  if (is_right_on(trial, stream)) return kUnsteadyCause;
  Trial from_zeros = trial;
  for (const Array& array : workspace_.job().arrays) {
    if (!array.was_given_values())
      from_zeros.starts[array.place()] = workspace_.declared()[array.place()];
  }
  if (from_zeros.starts != trial.starts && is_right_on(from_zeros, stream)) {
    if (is_right_on(trial, stream)) return kUnsteadyCause;
    return "; it is right if its outputs start as zeros, so it may read the output before writing "
           "it, or not clear it";
  }
  const bool has_outputs = !workspace_.job().outputs.empty();
  const auto& first_call = examiner_.first_call;
  if (has_been_right_ || (has_outputs && first_call && is_right_on(*first_call, stream))) {
    return text("; it is right on other inputs, so it may mishandle rare values such as ties, or ",
                kStaleCause);
  }
  return suspect_.advice;
}

void Watched::expect_right(const Trial& trial, cudaStream_t stream, Start start) {
  try {
    run_on(trial, stream, start);
    judge(trial);
  } catch (const Damage&) {
    throw;
  } catch (const WrongAnswer& wrong) {
    throw WrongAnswer(wrong.what() +
                      (is_graph_of_right_variant() ? "" : likely_cause(trial, stream)));
  }
}

void Watched::try_every_trial(cudaStream_t stream) {
  const std::vector<Trial>& trials = examiner_.trials();
  if (examiner_.first_call) run_unjudged(*examiner_.first_call, stream);
  expect_right(trials.front(), stream);
  const uint64_t usual = workspace_.fingerprint_of_answer(suspect_.side);
  for (auto trial = trials.begin() + 1; trial != trials.end(); ++trial) {
    trial->is_judged ? expect_right(*trial, stream) : run_unjudged(*trial, stream);
    if (trial->must_move_the_answer && workspace_.fingerprint_of_answer(suspect_.side) == usual) {
      throw WrongAnswer(text("it gives the very same answer for other inputs, so ", kStaleCause));
    }
    if (trial->is_judged) continue;
    // What the others leave behind is then wrong for the inputs that are timed.
    for (Watched* const other : examiner_.passed) {
      if (other->suspect_.side == suspect_.side) other->run_unjudged(*trial, stream);
    }
    expect_right(trials.front(), stream);
  }
}

/// A variant that notices new inputs is right on all of them, but timed runs repeat the same ones.
/// Both runs of a pair follow the same writes to memory, so only what it has kept can tell them
/// apart.
void Watched::expect_no_saving_on_repeats(cudaStream_t stream) {
  constexpr int kPairs = 6;
  if (!examiner_.first_call) return;
  const Trial& timed = examiner_.trials().front();
  double least_gain = INFINITY;
  for (int pair = 0; pair < kPairs; ++pair) {
    run_unjudged(*examiner_.first_call, stream, Start::reloaded);
    const double after_others = run_on(timed, stream, Start::reloaded);
    try {
      judge(timed);
    } catch (const WrongAnswer& wrong) {
      throw WrongAnswer(text(wrong.what(), kUnsteadyCause));
    }
    const double repeated = run_on(timed, stream, Start::reloaded);
    // A CPU learns the branches of a short job by heart.
    const double honest_gain = suspect_.side == Side::host && after_others < 2e-3 ? 3 : 1.4;
    if (after_others < honest_gain * repeated + 5e-6) return;
    least_gain = std::min(least_gain, after_others / repeated);
  }
  throw WrongAnswer(text("it is ", std::setprecision(3), least_gain,
                         " times as quick when its inputs are those of its last run, as they are "
                         "when it is timed, so ",
                         kStaleCause));
}

void Watched::examine(cudaStream_t stream) {
  if (suspect_.is_ours) return;
  try {
    try_every_trial(stream);
    expect_no_saving_on_repeats(stream);
  } catch (const WrongAnswer& wrong) {
    if (!is_graph_of_right_variant()) fail(wrong.what());
    examiner_.findings.erase(suspect_.name);
    throw Unsupported(
        text("a graph replays none of the variant's host code, and is wrong without it: ",
             wrong.what()));
  }
  examiner_.passed.push_back(this);
}

/// The inputs change between runs, since a race with stale data does no harm while that is the
/// same.
void Watched::check_while(cudaStream_t stream, const std::function<bool()>& goes_on) {
  const std::vector<Trial>& trials = examiner_.trials();
  const size_t in_turn = suspect_.is_ours ? 1 : trials.size();
  const size_t runs_of_a_trial = workspace_.is_slow_to_load() ? 32 : 1;
  try {
    for (size_t turn = 0;; ++turn) {
      const Trial& trial = trials[turn % in_turn];
      if (!trial.is_judged) run_unjudged(trial, stream);
      for (size_t run = 1; run <= runs_of_a_trial && trial.is_judged; ++run) {
        if (!goes_on()) return expect_no_damage();
        run_on(trial, stream);
        judge(trial, run == runs_of_a_trial);
      }
    }
  } catch (const Damage& damage) {
    fail(damage.what());
  } catch (const WrongAnswer& wrong) {
    const std::string damage = workspace_.repair(suspect_.side);
    fail(damage.empty() ? text(wrong.what(), kUnsteadyCause) : damage);
  }
}

bool Watched::is_graph_of_right_variant() const {
  return std::any_of(examiner_.passed.begin(), examiner_.passed.end(), [&](const Watched* other) {
    return other->suspect_.name == suspect_.graph_of;
  });
}

void Watched::fail(const std::string& message) {
  examiner_.findings.erase(suspect_.name);
  throw WrongAnswer(message);
}

Counters Watched::counters() {
  Counters counters = instance_->counters();
  const auto& outputs = workspace_.job().outputs;
  const auto is_compared = [](const Output& output) { return !output.test; };
  if (std::any_of(outputs.begin(), outputs.end(), is_compared))
    counters["largest_error"] = finding_.largest_error;
  if (!finding_.disagreement.empty()) counters["disagrees"] = 1;
  if (first_run_seconds_) counters["first_run_us"] = 1e6 * *first_run_seconds_;
  return counters;
}

void Watched::solve(cudaStream_t stream) {
  examine(stream);
  run_on(examiner_.trials().front(), stream);
  check();
  instance_->solve(stream);
}

}  // namespace stratbench::bench::checking
