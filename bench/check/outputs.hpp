// Learns the right outputs of a point from its reference, and holds every run to them.
#pragma once

#include <stratbench/bench/race/setup.hpp>

#include <functional>
#include <string>
#include <vector>

namespace stratbench::bench {

class Outputs {
 public:
  explicit Outputs(Declarations& declared) : declared_(declared) {}

  /// `run` does the job, and returns when it is done. `name` stands for it in messages.
  void learn(const std::function<void()>& run, bool on_cpu, const std::string& name);
  /// Empty if every output can tell a right variant from a wrong one.
  [[nodiscard]] std::string why_unchecked() const;

  void restore(bool on_cpu);
  void poison(bool on_cpu);
  /// Throws WrongAnswer.
  void check(bool on_cpu) const;
  void print(bool on_cpu) const;

 private:
  void stop_offering_zeros(Array& output, const std::function<void()>& run_afresh, bool on_cpu);

  Declarations& declared_;
  std::vector<Expected> expected_;
};

}  // namespace stratbench::bench
