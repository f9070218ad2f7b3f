// Learns a job's right answers from its reference, or else from the first variant that is sound.
#pragma once

#include <stratbench/bench/check/junk.hpp>
#include <stratbench/bench/check/other_inputs.hpp>

#include <stdexcept>
#include <vector>

namespace stratbench::bench::checking {

/// Every variant has failed, and not with a wrong answer.
class NoAnswer : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Lesson {
  AnswerKey key;
  Junk junk;
  /// For each output, whether the source writes every element of it.
  std::vector<bool> writes_all;
};

/// `must_write_all` is empty, or says which outputs are wholly written at a size that is measured.
/// A variant that leaves a part of one out is then passed over, if another does not.
/// Throws if nothing gives an answer.
Lesson learn(Workspace& workspace, const std::vector<OtherJob>& others, bool alters_fixed_inputs,
             const std::vector<bool>& must_write_all);

}  // namespace stratbench::bench::checking
