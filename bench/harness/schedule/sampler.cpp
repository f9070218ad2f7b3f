#include <stratbench/bench/harness/schedule/median.hpp>
#include <stratbench/bench/harness/schedule/sampler.hpp>

#include <algorithm>
#include <string_view>
#include <utility>

namespace stratbench::bench {
namespace {

// The race is looked at after every round, and each look is a chance to be fooled. So a stop asks
// for more than a verdict does: two whole intervals must be apart, or within a narrower band.
constexpr double kBehind = 1.03;
constexpr double kLevel = 1.05;
/// Three samples can all fall on the slow hump of a noisy time, so they must show more than a hump.
constexpr double kFarBehind = 2.5;
/// No noise of a long run is like this, so two of them that agree are enough.
constexpr double kHopelesslyBehind = 10;
constexpr double kAgreed = 1.15;

/// Below this cost, samples are not worth saving at the price of a weaker interval.
constexpr double kCostlySeconds = 0.002;

size_t most_samples(const SampleHistory& history) {
  constexpr double kSecondsForACloseRace = 0.15;
  const double affordable = kSecondsForACloseRace / history.seconds_per_sample;
  return static_cast<size_t>(std::clamp<double>(affordable, 2 * kUsualSamples, 5 * kUsualSamples));
}

bool are_settled(const Median& one, const Median& other) {
  return one.low > kBehind * other.high || other.low > kBehind * one.high ||
         (one.high < kLevel * other.low && other.high < kLevel * one.low);
}

/// Noise only adds time, so among few samples this ranks settings more surely than the median.
double lower_quartile(std::vector<double> samples) {
  std::sort(samples.begin(), samples.end());
  return samples.empty() ? 0 : samples[samples.size() / 4];
}

/// The quickest so far, or the first while there are no samples. Among those whose whole jobs are
/// level, the steadier clock of the GPU alone decides.
std::optional<size_t> best_setting(const std::vector<size_t>& settings,
                                   const Sampler::Histories& histories) {
  const auto whole = [&](size_t index) { return lower_quartile(histories[index].seconds); };
  const auto on_gpu = [&](size_t index) { return lower_quartile(histories[index].gpu_seconds); };
  const auto quickest = std::min_element(settings.begin(), settings.end(),
                                         [&](size_t a, size_t b) { return whole(a) < whole(b); });
  if (quickest == settings.end()) return std::nullopt;
  size_t best = *quickest;
  for (const size_t index : settings) {
    const bool is_level = whole(index) < kLevel * whole(*quickest);
    if (is_level && on_gpu(index) > 0 && on_gpu(index) < on_gpu(best)) best = index;
  }
  return best;
}

/// Whether the choice between the two might change, and would matter.
bool may_beat(const std::vector<double>& other, const std::vector<double>& best) {
  const double quickest = *std::min_element(other.begin(), other.end());
  const double slowest_of_best = *std::max_element(best.begin(), best.end());
  return kBehind * quickest < slowest_of_best;
}

}  // namespace

bool can_replace(const Info& rival, const Info& strategy) {
  return (rival.gives_up & ~strategy.gives_up) == 0 &&
         least_architecture(rival.needs) <= least_architecture(strategy.needs) &&
         (strategy.on_cpu() || !rival.on_cpu());
}

Sampler::Sampler(const std::vector<Case>& cases, std::optional<size_t> repetitions)
    : repetitions_(repetitions), tuning_samples_(cases.size()) {
  for (size_t index = 0; index < cases.size(); ++index) {
    const Case& entry = cases[index];
    if (index == 0 || std::string_view(entry.strategy.name) != cases[index - 1].strategy.name ||
        entry.is_twin != cases[index - 1].is_twin) {
      strategies_.push_back({entry.strategy, {}, {}, entry.is_wrong_elsewhere});
    }
    strategies_.back().settings.push_back(index);
    tuning_ |= strategies_.back().settings.size() > 1;
  }
}

std::vector<size_t> Sampler::next_round(const Histories& histories, bool hurried) {
  for (Strategy& strategy : strategies_) {
    std::vector<size_t>& settings = strategy.settings;
    const auto is_out = [&](size_t index) { return !histories[index].is_active; };
    settings.erase(std::remove_if(settings.begin(), settings.end(), is_out), settings.end());
  }
  std::vector<size_t> due;
  if (tuning_) {
    for (const Strategy& strategy : strategies_) add_trials(strategy, histories, hurried, due);
    if (!due.empty()) return due;
    end_trials(histories);
  }
  for (Strategy& strategy : strategies_) {
    // A chosen setting that fails makes way for the next best.
    if (!strategy.chosen || !histories[*strategy.chosen].is_active) {
      strategy.chosen = best_setting(strategy.settings, histories);
    }
  }
  for (const Strategy& strategy : strategies_) {
    for (const size_t index : strategy.settings) {
      const size_t count = histories[index].seconds.size() - tuning_samples_[index];
      if (repetitions_
              ? count < *repetitions_
              : index == strategy.chosen && needs_sample(strategy, index, histories, hurried)) {
        due.push_back(index);
      }
    }
  }
  return due;
}

bool Sampler::is_chosen(size_t index) const {
  return std::any_of(strategies_.begin(), strategies_.end(),
                     [&](const Strategy& strategy) { return strategy.chosen == index; });
}

void Sampler::add_trials(const Strategy& strategy, const Histories& histories, bool hurried,
                         std::vector<size_t>& due) const {
  // With a fixed count, a strategy with one setting has nothing to learn from a trial.
  if (repetitions_ && strategy.settings.size() == 1) return;
  const size_t least = repetitions_ ? std::max<size_t>(*repetitions_ / 3, 1) : kLeastSamples;
  const size_t already_due = due.size();
  std::copy_if(strategy.settings.begin(), strategy.settings.end(), std::back_inserter(due),
               [&](size_t index) {
                 return histories[index].seconds.size() < least &&
                        (repetitions_ || !has_shown_enough(strategy, index, histories));
               });
  const std::optional<size_t> best = best_setting(strategy.settings, histories);
  if (due.size() > already_due || !best || repetitions_ || hurried) return;
  if (loses(strategy, histories, Gap::far)) return;

  const std::vector<double>& best_seconds = histories[*best].seconds;
  for (const size_t index : strategy.settings) {
    const std::vector<double>& seconds = histories[index].seconds;
    if (index != *best && seconds.size() < kUsualSamples && may_beat(seconds, best_seconds)) {
      due.push_back(index);
    }
  }
  if (due.size() > already_due && best_seconds.size() < kUsualSamples) due.push_back(*best);
}

/// All start afresh, so that they report the same rounds even if the machine drifts. Only one that
/// is far behind keeps its trials, since neither luck nor drift could change its place.
void Sampler::end_trials(const Histories& histories) {
  std::vector<size_t> spent(histories.size());
  for (Strategy& strategy : strategies_) {
    strategy.chosen = best_setting(strategy.settings, histories);
    const bool keeps = loses(strategy, histories, Gap::far);
    for (const size_t index : strategy.settings) {
      if (repetitions_ || (index == strategy.chosen && !keeps)) {
        spent[index] = histories[index].seconds.size();
      }
    }
  }
  tuning_samples_ = std::move(spent);
  tuning_ = false;
}

/// The samples that will be reported. Until those give an interval, the trials stand in for them.
std::vector<double> Sampler::samples_of(const Strategy& strategy,
                                        const Histories& histories) const {
  const auto index = strategy.chosen ? strategy.chosen : best_setting(strategy.settings, histories);
  if (!index) return {};
  const std::vector<double>& seconds = histories[*index].seconds;
  if (seconds.size() < tuning_samples_[*index] + kLeastSamples) return seconds;
  return {seconds.begin() + static_cast<std::ptrdiff_t>(tuning_samples_[*index]), seconds.end()};
}

/// Whether the strategy is that far behind one that can replace it.
bool Sampler::loses(const Strategy& strategy, const Histories& histories, Gap gap) const {
  const std::vector<double> own = samples_of(strategy, histories);
  if (own.empty()) return false;
  const double at_least = median_of(own).low;
  return std::any_of(strategies_.begin(), strategies_.end(), [&](const Strategy& rival) {
    if (rival.is_wrong_elsewhere || !can_replace(rival.info, strategy.info)) return false;
    const std::vector<double> theirs = samples_of(rival, histories);
    if (theirs.empty()) return false;
    // A rival with so few samples has more to come, unless it is far behind a third in its turn.
    const Median median = median_of(theirs);
    const double at_most = theirs.size() < kSamplesForAnyNoise ? median.value : median.high;
    if (gap == Gap::clear) return at_least > kBehind * at_most;
    const double factor = gap == Gap::far ? kFarBehind : kHopelesslyBehind;
    // The rival's slowest sample shows what this machine's noise can do to a time.
    return at_least > std::max(factor * at_most, *std::max_element(theirs.begin(), theirs.end()));
  });
}

/// Whether a setting can do without the least number of samples.
bool Sampler::has_shown_enough(const Strategy& strategy, size_t index,
                               const Histories& histories) const {
  if (histories[index].seconds.empty() || tuning_samples_[index] > 0) return false;
  const Median median = median_of(histories[index].seconds);
  return median.high < kAgreed * median.value && loses(strategy, histories, Gap::hopeless);
}

bool Sampler::needs_sample(const Strategy& strategy, size_t chosen, const Histories& histories,
                           bool hurried) const {
  const SampleHistory& history = histories[chosen];
  const size_t count = history.seconds.size() - tuning_samples_[chosen];
  if (count < kLeastSamples) return !has_shown_enough(strategy, chosen, histories);
  if (hurried || count >= most_samples(history)) return false;
  if (count < kSamplesForAnyNoise) {
    return history.seconds_per_sample < kCostlySeconds || !loses(strategy, histories, Gap::far);
  }
  if (loses(strategy, histories, Gap::clear)) return false;
  if (count < kUsualSamples) return true;

  const Median own = median_of(samples_of(strategy, histories));
  return std::any_of(strategies_.begin(), strategies_.end(), [&](const Strategy& rival) {
    const std::vector<double> theirs = samples_of(rival, histories);
    return &rival != &strategy && !theirs.empty() && !are_settled(own, median_of(theirs)) &&
           !loses(rival, histories, Gap::clear);
  });
}

}  // namespace stratbench::bench
