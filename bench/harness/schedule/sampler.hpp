// Decides, round by round, which cases of a point need another sample. It reads no clock.
//
// A strategy with several settings first tries them all, and its best is then timed on fresh
// samples, because the luckiest of several would look faster than it is. A clear loser stops early.
// The others take nine samples, and more while any two are neither clearly apart nor clearly level.
// A stop is never final: a case comes back as soon as its rivals' samples put it in doubt.
#pragma once

#include <stratbench/bench/harness/schedule/plan.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

namespace stratbench::bench {

inline constexpr size_t kLeastSamples = 3;
inline constexpr size_t kUsualSamples = 9;

/// Whether any limits that allow `strategy` allow `rival` too. A user may rule out the winner, as
/// with `advise --keep-order`, so the races behind it must be decided as well.
bool can_replace(const Info& rival, const Info& strategy);

/// What has been measured of one case so far.
struct SampleHistory {
  bool is_active = true;
  std::vector<double> seconds;
  double seconds_per_sample = 0;  ///< What one more would cost.
  std::vector<double> gpu_seconds = {};
};

class Sampler {
 public:
  using Histories = std::vector<SampleHistory>;

  /// With `repetitions`, every case gets just that many samples.
  Sampler(const std::vector<Case>& cases, std::optional<size_t> repetitions);

  /// The indices of the cases that are due; none once the race is decided. When `hurried`, no case
  /// gets more than the least that gives an interval.
  std::vector<size_t> next_round(const Histories& histories, bool hurried);

  /// Whether this is the setting that stands for its strategy.
  [[nodiscard]] bool is_chosen(size_t index) const;
  /// How many of the case's first samples went into choosing a setting, and so are not reported.
  [[nodiscard]] size_t tuning_samples(size_t index) const { return tuning_samples_[index]; }

 private:
  enum class Gap : std::uint8_t { clear, far, hopeless };

  struct Strategy {
    Info info;
    std::vector<size_t> settings;
    std::optional<size_t> chosen;
    /// If so, it is recommended nowhere, and its lead decides nothing.
    bool is_wrong_elsewhere;
  };

  void add_trials(const Strategy& strategy, const Histories& histories, bool hurried,
                  std::vector<size_t>& due) const;
  void end_trials(const Histories& histories);
  [[nodiscard]] std::vector<double> samples_of(const Strategy& strategy,
                                               const Histories& histories) const;
  [[nodiscard]] bool loses(const Strategy& strategy, const Histories& histories, Gap gap) const;
  [[nodiscard]] bool has_shown_enough(const Strategy& strategy, size_t index,
                                      const Histories& histories) const;
  [[nodiscard]] bool needs_sample(const Strategy& strategy, size_t chosen,
                                  const Histories& histories, bool hurried) const;

  std::optional<size_t> repetitions_;
  bool tuning_ = false;
  std::vector<Strategy> strategies_;
  std::vector<size_t> tuning_samples_;
};

}  // namespace stratbench::bench
