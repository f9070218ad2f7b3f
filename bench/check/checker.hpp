// The one checker of users' arrays, for races and for patterns alike. docs/checking.md has its
// rules. It has a namespace of its own, since users bring all of `bench` into theirs.
#pragma once

#include <stratbench/bench/check/job.hpp>
#include <stratbench/bench/harness/study.hpp>

#include <memory>
#include <string>
#include <vector>

namespace stratbench::bench::checking {

struct Examiner;

/// What the checker is told of a variant or a strategy.
struct Suspect {
  std::string name;
  Side side;
  /// If it is a graph: the variant that it was captured from. If that is right, a wrong graph is a
  /// skip.
  std::string graph_of = {};
  /// Added to the message of a wrong answer that has no other likely cause.
  std::string advice = {};
  /// Our own strategies keep nothing from run to run, so they need no other inputs.
  bool is_ours = false;
};

class Checker {
 public:
  struct Options {
    uint64_t seed = 0;
    bool tries_other_inputs = true;
    /// At an odd size: makes the job at the measured size that it was derived from.
    MakeJob make_measured = {};
    /// Whether the odd size lies among those that are measured, and not far below them.
    bool is_within_range = false;
  };

  /// Calls `make` several times, and runs the sources. Throws if none of them gives an answer.
  Checker(const MakeJob& make, const Options& options);
  Checker(const Checker&) = delete;
  Checker& operator=(const Checker&) = delete;
  ~Checker();

  [[nodiscard]] Job& job() const;
  /// Empty if every output can tell a right variant from a wrong one.
  [[nodiscard]] std::string why_vacuous() const;
  /// False if no other inputs could be had that give another answer.
  [[nodiscard]] bool can_show_a_kept_result() const;
  /// What a reader of the point's verdict must know of its check.
  [[nodiscard]] std::vector<PointCondition> conditions() const;

  /// Calls `call` on other inputs than are timed, if there are any. That is for a variant's first
  /// call, so that whatever it keeps is stale afterwards. The inputs then stay for its capture.
  void make_first_call(Side side, const std::function<void()>& call) const;

  /// Gives `instance` its arrays before each run, and checks them after it. Its own `check` is
  /// asked too, and its `solve` need only print the answer of its last run.
  [[nodiscard]] std::unique_ptr<StrategyInstance> watch(
      Suspect suspect, std::unique_ptr<StrategyInstance> instance) const;

 private:
  std::unique_ptr<Examiner> examiner_;
  bool tries_other_inputs_;
};

}  // namespace stratbench::bench::checking
