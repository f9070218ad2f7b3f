#include <stratbench/bench/check/learning.hpp>
#include <stratbench/bench/harness/errors.hpp>

#include <algorithm>
#include <tuple>
#include <utility>

namespace stratbench::bench::checking {
namespace {

/// A source that is not repeatable to the bit adds in a varying order. Its scatter is less than
/// this.
constexpr double kNoiseOfAtomics = 1e-3;

struct OtherSet {
  Starts starts;
  const OtherJob* origin;  ///< Null for inputs that we have altered.
};

/// The origin's test, which reads the origin's arrays, on the outputs of `job`.
Test borrowed_test(const std::shared_ptr<Job>& origin, Job& job, size_t output) {
  if (!origin || origin->outputs.size() != job.outputs.size() || !origin->outputs[output].test)
    return {};
  return [origin, &job, output](const void* /*found*/) {
    for (Array& array : job.arrays) {
      if (array.description().role != Array::Role::output) continue;
      std::copy_n(array.on(Side::host), array.bytes(),
                  origin->arrays[array.place()].on(Side::host));
    }
    return passes(origin->outputs[output].test, origin->outputs[output], *origin, Side::host);
  };
}

class Learner {
 public:
  Learner(Workspace& workspace, const std::vector<OtherJob>& others, bool alters_fixed_inputs)
      : workspace_(workspace), job_(workspace.job()) {
    std::vector<Starts> seeded;
    for (const OtherJob& other : others) {
      if (std::optional<Starts> starts = with_inputs_of(other, workspace)) {
        sets_.push_back({seeded.emplace_back(std::move(*starts)), &other});
      }
    }
    if (!alters_fixed_inputs || job_.is_loop) return;
    std::optional<Starts> starts = with_fixed_inputs_halved(workspace, seeded);
    if (!starts && seeded.empty()) starts = with_fixed_integers_altered(workspace);
    if (starts) sets_.push_back({std::move(*starts), nullptr});
  }

  Lesson learn(const std::vector<bool>& must_write_all) {
    std::optional<Lesson> best;
    Merit best_merit;
    std::exception_ptr first_failure;
    for (const Source& source : job_.sources) {
      if (source.is_reference) return from_reference(source);
      try {
        Lesson lesson = from(source);
        const Merit merit = merit_of(lesson, must_write_all, best);
        if (best && merit <= best_merit) continue;
        best.emplace(std::move(lesson));
        best_merit = merit;
        if (merit == Merit{true, true, true}) break;
      } catch (const BadInput&) {
        throw;
      } catch (const Unsupported&) {
        if (!first_failure && &source == &job_.sources.back()) throw;
      } catch (const std::exception& error) {
        if (!first_failure) first_failure = blamed_on(source, error);
      }
    }
    if (best) return std::move(*best);
    if (first_failure) std::rethrow_exception(first_failure);
    throw std::runtime_error("no variant can run at this point");
  }

 private:
  /// Whether it writes all that it must, gives the other set-ups' answers, and follows the inputs.
  using Merit = std::tuple<bool, bool, bool>;

  static std::exception_ptr blamed_on(const Source& source, const std::exception& error) {
    if (dynamic_cast<const std::bad_alloc*>(&error) != nullptr) return std::current_exception();
    const std::string message =
        text(source.name, ", the first variant, gives no answer to compare with: ", error.what());
    if (dynamic_cast<const WrongAnswer*>(&error) != nullptr)
      return std::make_exception_ptr(WrongAnswer(message));
    return std::make_exception_ptr(NoAnswer(message));
  }

  /// A test may hold a copy of its own set-up's inputs, so the one that suits these is found by
  /// trial.
  std::vector<Test> tests_for(const OtherSet& set, Side side) {
    std::vector<Test> tests(job_.outputs.size());
    for (size_t index = 0; index < tests.size() && set.origin != nullptr; ++index) {
      const Output& output = job_.outputs[index];
      if (!output.test) continue;
      for (const Test& test : {borrowed_test(set.origin->job, job_, index), output.test}) {
        if (!tests[index] && test && passes(test, output, job_, side)) tests[index] = test;
      }
    }
    return tests;
  }

  Trial first_trial(const Source& source) {
    Trial trial{workspace_.declared(), workspace_.answer_of(source, workspace_.declared())};
    for (const Output& output : job_.outputs) {
      trial.tests.push_back(output.test);
      if (!output.test || source.is_reference || passes(output.test, output, job_, source.side))
        continue;
      throw WrongAnswer(text(output.name, " fails your test"));
    }
    return trial;
  }

  /// A variant meets the other inputs first, so that whatever it keeps is wrong for those that are
  /// timed. A set that the source cannot solve has no answer, and is not used.
  AnswerKey answers_of(const Source& source) {
    std::vector<Trial> trials(sets_.size() + 1);
    if (source.is_reference) trials[0] = first_trial(source);
    for (size_t index = sets_.size(); index-- > 0;) {
      const OtherSet& set = sets_[index];
      Trial& trial = trials[index + 1] = {set.starts};
      try {
        trial.right = workspace_.answer_of(source, set.starts);
        trial.tests = tests_for(set, source.side);
        trial.is_altered = set.origin == nullptr;
        // With no output to compare, there is only a check that knows the inputs that are timed.
        trial.is_judged = !trial.is_altered && !job_.outputs.empty();
      } catch (const std::exception&) {
        trial.starts.clear();
      }
    }
    if (!source.is_reference) trials[0] = first_trial(source);
    origins_ = {nullptr};
    for (size_t index = 0; index < sets_.size(); ++index) {
      if (!trials[index + 1].starts.empty()) origins_.push_back(sets_[index].origin);
    }
    const auto is_unsolved = [](const Trial& trial) { return trial.starts.empty(); };
    trials.erase(std::remove_if(trials.begin() + 1, trials.end(), is_unsolved), trials.end());
    return {workspace_, source, trials, trials.size() > 1 ? noise_of(source, trials[0]) : 0};
  }

  double noise_of(const Source& source, const Trial& trial) {
    if (source.is_reference) return 0;
    const uint64_t first = workspace_.fingerprint_of_answer(source.side);
    workspace_.run(source, trial.starts);
    return workspace_.fingerprint_of_answer(source.side) == first ? 0 : kNoiseOfAtomics;
  }

  /// Whether the answers are those that the other set-ups gave. If so, nothing that the seed
  /// changes was left undeclared, and nothing was kept.
  [[nodiscard]] bool reproduces_origins(const AnswerKey& key) const {
    for (size_t index = 1; index < key.trials.size(); ++index) {
      const OtherJob* const origin = origins_[index];
      if (origin != nullptr && origin->answer && !key.is_near(*origin->answer, key.trials[index]))
        return false;
    }
    return true;
  }

  /// The same trials with the other set-ups' answers, which cannot be stale.
  [[nodiscard]] AnswerKey with_answers_of_origins(const AnswerKey& key) const {
    std::vector<Trial> trials = key.trials;
    for (size_t index = 1; index < trials.size(); ++index) {
      const OtherJob* const origin = origins_[index];
      if (origin != nullptr && origin->answer) trials[index].right = *origin->answer;
    }
    return {workspace_, *key.source, trials, key.noise()};
  }

  /// False if these answers do not move, although the other set-ups' do, or although we have
  /// altered the only inputs that there are.
  [[nodiscard]] bool follows_inputs(const AnswerKey& key) const {
    const auto moves = [&](const Trial& trial) { return key.is_moved_by(trial); };
    if (std::any_of(key.trials.begin() + 1, key.trials.end(), moves)) return true;
    if (key.is_only_altered()) return false;
    if (origins_.size() < 3 || origins_[1] == nullptr || origins_[2] == nullptr) return true;
    const std::optional<Answer>& one = origins_[1]->answer;
    const std::optional<Answer>& other = origins_[2]->answer;
    return !one || !other || key.is_near(*one, {key.trials[0].starts, *other});
  }

  Lesson completed(AnswerKey key) {
    Junk junk = junk_that_goes_unnoticed(workspace_, key);
    std::vector<bool> writes_all;
    for (size_t index = 0; index < job_.outputs.size(); ++index) {
      const Output& output = job_.outputs[index];
      if (output.arrays.size() != 1 || output.is_in_any_order) {
        writes_all.push_back(false);
      } else if (const Array& array = *output.arrays.front(); array.was_given_values()) {
        writes_all.push_back(!key.source->is_reference && !leaves_some_alone(key, index));
      } else {
        writes_all.push_back(junk.gentle[array.place()] != nullptr);
      }
    }
    return {std::move(key), std::move(junk), writes_all};
  }

  [[nodiscard]] bool is_untouched(const AnswerKey& key, size_t output, size_t element,
                                  const Elements& start) const {
    const size_t bytes = job_.outputs[output].element_bytes;
    return std::memcmp(&(*key.trials[0].right[output])[element * bytes], &(*start)[element * bytes],
                       bytes) == 0;
  }

  /// A tail that is left out lies at one end, so the middle of a large array need not be searched.
  [[nodiscard]] bool leaves_some_alone(const AnswerKey& key, size_t output) const {
    const Elements start = key.start_of(output, key.trials[0]);
    const size_t length = job_.outputs[output].length(start);
    for (size_t step = 0; step < std::min<size_t>(length, 1U << 16U); ++step) {
      if (is_untouched(key, output, step, start) ||
          is_untouched(key, output, length - 1 - step, start))
        return true;
    }
    return false;
  }

  /// Whether `fuller` gives the same as `key` wherever that writes.
  [[nodiscard]] bool completes(const AnswerKey& fuller, const AnswerKey& key) const {
    Answer patched = key.trials[0].right;
    for (size_t output = 0; output < patched.size(); ++output) {
      const Elements start = key.start_of(output, key.trials[0]);
      const Elements& theirs = fuller.trials[0].right[output];
      if (!start || start->size() != theirs->size() || theirs->size() != patched[output]->size())
        continue;
      const size_t bytes = job_.outputs[output].element_bytes;
      auto values = std::make_shared<std::vector<char>>(*patched[output]);
      for (size_t element = 0; element * bytes < values->size(); ++element) {
        if (is_untouched(key, output, element, start)) {
          std::copy_n(&(*theirs)[element * bytes], bytes, &(*values)[element * bytes]);
        }
      }
      patched[output] = values;
    }
    return fuller.is_near(patched, fuller.trials[0]);
  }

  Lesson from(const Source& variant) {
    AnswerKey key = answers_of(variant);
    reproduces_ = reproduces_origins(key);
    follows_ = follows_inputs(key);
    return completed(reproduces_ ? with_answers_of_origins(key) : std::move(key));
  }

  [[nodiscard]] Merit merit_of(const Lesson& lesson, const std::vector<bool>& must_write_all,
                               const std::optional<Lesson>& best) const {
    bool writes_all = true;
    for (size_t output = 0; output < std::min(must_write_all.size(), job_.outputs.size());
         ++output) {
      writes_all &= lesson.writes_all[output] || !must_write_all[output];
    }
    if (best && best->writes_all != lesson.writes_all)
      writes_all &= completes(lesson.key, best->key);
    // An answer may rightly stay as it is on altered inputs. It is stale only if it is one of those
    // that a later variant gives, whose answers do move.
    const auto was_kept = [&](const Trial& trial) {
      return lesson.key.is_near(best->key.trials[0].right, trial);
    };
    const std::vector<Trial>& trials = lesson.key.trials;
    const bool is_unproven = best && lesson.key.is_only_altered() &&
                             std::none_of(trials.begin(), trials.end(), was_kept);
    // The other set-ups had other constants, so nothing can give their answers.
    return {writes_all, reproduces_ || job_.has_constants(), follows_ && !is_unproven};
  }

  /// A reference may hold its own copy of the inputs, and the variants may read what was not
  /// declared. Then the answers to other inputs count only if some variant gives them.
  Lesson from_reference(const Source& reference) {
    AnswerKey own = answers_of(reference);
    if (reproduces_origins(own)) return completed(std::move(own));
    const AnswerKey of_origins = with_answers_of_origins(own);
    for (const AnswerKey* const key : {&of_origins, &std::as_const(own)}) {
      if (key == &own && !follows_inputs(own)) break;
      const auto gives_them = [&](const Source& variant) {
        return !variant.is_reference && gives(variant, *key);
      };
      if (std::any_of(job_.sources.begin(), job_.sources.end(), gives_them)) return completed(*key);
    }
    std::vector<Trial> trials = own.trials;
    for (size_t index = 1; index < trials.size(); ++index) trials[index].is_judged = false;
    return completed({workspace_, reference, trials});
  }

  bool gives(const Source& variant, const AnswerKey& key) {
    try {
      return std::all_of(key.trials.rbegin(), key.trials.rend() - 1, [&](const Trial& trial) {
        return key.is_near(workspace_.answer_of(variant, trial.starts), trial) || !trial.is_judged;
      });
    } catch (const std::exception&) {
      return false;
    }
  }

  Workspace& workspace_;
  Job& job_;
  std::vector<OtherSet> sets_;
  /// These three are of the source that was tried last. There is an origin for each of its trials.
  std::vector<const OtherJob*> origins_;
  bool reproduces_ = false;
  bool follows_ = false;
};

}  // namespace

Lesson learn(Workspace& workspace, const std::vector<OtherJob>& others, bool alters_fixed_inputs,
             const std::vector<bool>& must_write_all) {
  return Learner(workspace, others, alters_fixed_inputs).learn(must_write_all);
}

}  // namespace stratbench::bench::checking
