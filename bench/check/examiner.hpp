// What all the variants at one point share: the arrays, the right answers, and what has been seen.
#pragma once

#include <stratbench/bench/check/checker.hpp>
#include <stratbench/bench/check/learning.hpp>

#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace stratbench::bench::checking {

class Watched;

/// What the comparison made of an answer that is not wrong.
struct Finding {
  double largest_error = 0;
  /// Empty unless an error is too large for rounding, and there is no reference to say whose it is.
  std::string disagreement = {};
  /// For each output with such an error, the limit that would allow it.
  std::map<size_t, ErrorLimit> needed = {};

  void add(const Finding& other);
};

struct Examiner {
  Examiner(std::shared_ptr<Job> job, const std::vector<OtherJob>& others, bool alters_fixed_inputs,
           const std::vector<bool>& must_write_all);

  /// Judges what the last run on that side left, as an answer in that trial. Throws WrongAnswer.
  /// It launches no kernel.
  [[nodiscard]] Finding judge(const Trial& trial, Side side,
                              std::optional<uint64_t> fingerprint = {}) const;
  /// The same, but quick for an answer that has been seen before.
  const Finding& judge_by_fingerprint(const Trial& trial, Side side);
  /// The lines of the user's code that would allow these errors.
  [[nodiscard]] std::string lines_that_allow(const std::map<size_t, ErrorLimit>& needed) const;

  [[nodiscard]] const std::vector<Trial>& trials() const { return lesson.key.trials; }

  Workspace workspace;
  Lesson lesson;
  /// The inputs of a first call. Empty if there are no others than those that are timed.
  std::optional<Trial> first_call;
  bool can_show_a_kept_result = false;

  std::map<std::pair<const Trial*, uint64_t>, Finding> seen;
  /// Those that have passed their examination, and have not failed since.
  std::vector<Watched*> passed;
  std::map<std::string, Finding> findings;
  /// Whose run the arrays last saw. Null if it was not a watched one.
  Watched* last_to_run = nullptr;
};

}  // namespace stratbench::bench::checking
