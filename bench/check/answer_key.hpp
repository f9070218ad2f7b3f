// The right answers of a job, for each set of inputs that its variants are tried on.
#pragma once

#include <stratbench/bench/check/comparison.hpp>
#include <stratbench/bench/check/workspace.hpp>

#include <memory>
#include <string>
#include <vector>

namespace stratbench::bench::checking {

/// One set of inputs.
struct Trial {
  Starts starts;
  Answer right = {};
  /// For each output, the test that takes the place of the comparison on these inputs, if any does.
  std::vector<Test> tests = {};
  /// If not, `right` is in doubt, and runs on these inputs only make kept results go stale.
  bool is_judged = true;
  /// Whether the inputs are our own alteration of those that are timed.
  bool is_altered = false;
  /// Whether a variant must have kept its answer, if it is that of the first trial to the last bit.
  bool must_move_the_answer = false;
};

class AnswerKey {
 public:
  /// The first trial has the inputs that are timed. `noise` is the share of a value by which the
  /// source's answers may differ from run to run.
  AnswerKey(const Workspace& workspace, const Source& its_source, std::vector<Trial> its_trials,
            double noise = 0);

  /// For each output, how `found` differs from that trial's answer. One with a test never does.
  [[nodiscard]] Difference compare(size_t output, const Elements& found, const Trial& trial,
                                   bool is_hasty = false) const;
  [[nodiscard]] bool is_near(const Answer& found, const Trial& trial) const;
  /// Whether some output is clearly another in that trial than in the first.
  [[nodiscard]] bool is_moved_by(const Trial& trial) const;
  /// Whether our own alteration is all that there is beside the timed inputs.
  [[nodiscard]] bool is_only_altered() const { return trials.size() == 2 && trials[1].is_altered; }
  /// The output's values at the start of a run. Null if it is not a single array.
  [[nodiscard]] Elements start_of(size_t output, const Trial& trial) const;

  [[nodiscard]] const std::string& source_in_messages() const { return source_in_messages_; }
  [[nodiscard]] double noise() const { return noise_; }

  std::vector<Trial> trials;
  const Source* source;

 private:
  [[nodiscard]] Evidence evidence_on(size_t output) const;

  const Job* job_;
  double noise_;
  std::string source_in_messages_;
  std::vector<Comparison> comparisons_;
};

/// Runs a test of the user's on what the last run on that side has left. Other outputs come to the
/// host too, so that the test may read them.
bool passes(const Test& test, const Output& output, Job& job, Side side);

}  // namespace stratbench::bench::checking
