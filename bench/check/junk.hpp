// Starting from zeros would hide a variant that leaves out a zero, or that adds to an output
// without clearing it. So an output that was given no values starts as junk, if the source does not
// notice.
#pragma once

#include <stratbench/bench/check/answer_key.hpp>

namespace stratbench::bench::checking {

/// For each array, null unless it starts as junk.
struct Junk {
  /// An integer is 1, so that a count or an index which was not cleared stays near its array.
  Starts gentle;
  /// Large, and of the other sign for floats, since a minimum or a maximum would hide one of the
  /// two.
  Starts harsh;
};

/// Runs the source twice for each output that was given no values.
Junk junk_that_goes_unnoticed(Workspace& workspace, const AnswerKey& key);

/// `starts`, with those of `junk` that are not null.
Starts overlaid(Starts starts, const Starts& junk);

}  // namespace stratbench::bench::checking
