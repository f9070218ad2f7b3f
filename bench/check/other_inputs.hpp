// Other inputs for a job. Most slips need a second answer to show: a cached result, a graph without
// its host code, or a stage that leans on another variant's leftovers.
//
// They come from calling the user's set-up with other seeds. That keeps whatever the set-up makes
// true of them, such as being sorted or being two layouts of the same data, which shuffling would
// not.
#pragma once

#include <stratbench/bench/check/workspace.hpp>

#include <optional>
#include <vector>

namespace stratbench::bench::checking {

/// What is kept of the set-up's job for another seed.
struct OtherJob {
  Starts starts;
  /// From code that has seen no other inputs, and so can have kept nothing.
  std::optional<Answer> answer;
  /// Only if it has tests of the user's, which may hold its data.
  std::shared_ptr<Job> job;
};

/// Call it before the job itself is made, so that any global state of the set-up ends as that
/// job's.
std::vector<OtherJob> make_other_jobs(const MakeJob& make, uint64_t seed);

/// The job's starts with the other's inputs. Empty if those are the same, or do not fit its arrays.
std::optional<Starts> with_inputs_of(const OtherJob& other, const Workspace& workspace);

/// The job's starts, with the floats halved in each input that is the same in all of `others`. Such
/// inputs may not be valid, so an answer to them is never called wrong. Empty if there are none.
std::optional<Starts> with_fixed_inputs_halved(const Workspace& workspace,
                                               const std::vector<Starts>& others);

/// The last resort, where nothing else varies: a few elements of each input of integers take the
/// values of their neighbours. That keeps order and range, but may still break an index, so it is
/// tried only where a crash can be survived. Empty if it changes nothing.
std::optional<Starts> with_fixed_integers_altered(const Workspace& workspace);

}  // namespace stratbench::bench::checking
