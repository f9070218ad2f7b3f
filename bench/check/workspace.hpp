// A job's arrays between runs: puts a set of inputs in place, and finds damage to what must not
// change.
#pragma once

#include <stratbench/bench/check/fingerprint.hpp>
#include <stratbench/bench/check/job.hpp>
#include <stratbench/bench/harness/clock/watchdog.hpp>

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace stratbench::bench::checking {

/// What each of a job's arrays starts from.
using Starts = std::vector<std::shared_ptr<const Contents>>;
/// What each of its outputs holds.
using Answer = std::vector<Elements>;

/// The name of the Experiment that lasts while inputs are in place that may crash right code.
inline constexpr const char* kAlteredIntegers = "the check on altered integers";

class Workspace {
 public:
  /// The set-up must have returned.
  explicit Workspace(std::shared_ptr<Job> job);

  [[nodiscard]] Job& job() const { return *job_; }
  /// As the set-up left them.
  [[nodiscard]] const Starts& declared() const { return declared_; }

  /// Puts these inputs in place on both sides, since a variant on the GPU may read the host's too.
  /// With `again`, it writes even those that are there already.
  void load(const Starts& starts, bool again = false);
  /// Puts back what runs write, but for the arrays in `spared`. Returns when the GPU is idle.
  void restore(Side side, const std::vector<const Array*>& spared = {});
  /// Spoils scratch that was given no values, so that no run can lean on what an earlier one left.
  void poison(Side side);

  /// Says how runs on that side have damaged an input or a margin, and mends it. Empty if none has.
  std::string repair(Side side);

  /// Whether so much of the inputs is on the host that to load or guard them takes milliseconds.
  [[nodiscard]] bool is_slow_to_load() const;

  /// Loads, poisons, restores and runs. Throws WrongAnswer for damage that a variant does.
  void run(const Source& source, const Starts& starts);
  Answer answer_of(const Source& source, const Starts& starts);
  /// With the fingerprint of the answer, one that `answer_of` has given is not copied again.
  [[nodiscard]] Elements read(size_t output, Side side, std::optional<uint64_t> fingerprint) const;
  /// The same for two runs only if all their outputs are the same, bit for bit.
  uint64_t fingerprint_of_answer(Side side);

 private:
  struct Guard {
    Region region;
    /// For each set of inputs that has been in place, which is known by its contents.
    std::map<Starts, uint64_t> intact = {};
  };

  std::string repair_only(Side side);

  std::shared_ptr<Job> job_;
  Starts declared_;
  Starts inputs_in_place_;
  std::optional<Experiment> experiment_;
  std::array<std::optional<Guard>, 2> guards_;
  std::array<std::optional<Region>, 2> answers_;
  std::map<uint64_t, std::vector<Elements::weak_type>> answers_given_;
};

}  // namespace stratbench::bench::checking
