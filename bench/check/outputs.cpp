#include <stratbench/bench/check/outputs.hpp>

#include <algorithm>
#include <cstdio>

namespace stratbench::bench {

void Outputs::learn(const std::function<void()>& run, bool on_cpu, const std::string& name) {
  const auto run_afresh = [&] {
    poison(on_cpu);
    restore(on_cpu);
    run();
  };
  run_afresh();
  for (Array& array : declared_.arrays) {
    if (array.description().role != Array::Role::output) continue;
    std::optional<OutputTolerance> tolerance;
    if (declared_.tolerances.count(&array) != 0) tolerance = declared_.tolerances.at(&array);
    expected_.emplace_back(array, array.fetch(on_cpu), name, tolerance);
  }
  // An integer may be an index, and a loop's state decides when it ends. Neither is safe to alter.
  for (const Expected& each : expected_) {
    Array& output = each.output();
    const bool is_integer = output.description().element.exact_digits != nullptr;
    if (output.was_given_values() || is_integer || declared_.has_loop) continue;
    stop_offering_zeros(output, run_afresh, on_cpu);
  }
}

/// Starting from zeros would hide a variant that leaves out a zero, or that adds to the output
/// without clearing it. So an output starts from another number, if the reference does not notice.
void Outputs::stop_offering_zeros(Array& output, const std::function<void()>& run_afresh,
                                  bool on_cpu) {
  constexpr float kUnlikelyNumber = 12288;
  output.start_from(kUnlikelyNumber);
  run_afresh();
  const bool unnoticed = std::all_of(expected_.begin(), expected_.end(), [&](const Expected& each) {
    return each.is_exactly(each.output().fetch(on_cpu));
  });
  if (!unnoticed) output.start_from(0);
}

std::string Outputs::why_unchecked() const {
  if (expected_.empty()) return "the race declares no output";
  for (const Expected& each : expected_) {
    if (std::string reason = each.why_vacuous(); !reason.empty()) return reason;
  }
  return "";
}

void Outputs::restore(bool on_cpu) {
  for (Array& array : declared_.arrays) array.restore(on_cpu);
}

void Outputs::poison(bool on_cpu) {
  for (Array& array : declared_.arrays) array.poison(on_cpu);
}

void Outputs::check(bool on_cpu) const {
  for (const Expected& each : expected_) each.check(each.output().fetch(on_cpu));
  if (on_cpu) return;
  for (const Array& array : declared_.arrays) array.check_margins();
}

void Outputs::print(bool on_cpu) const {
  std::puts("output,index,value");
  for (size_t number = 0; number < expected_.size(); ++number) {
    Array& output = expected_[number].output();
    const std::vector<char>& values = output.fetch(on_cpu);
    for (size_t index = 0; index < output.description().count; ++index) {
      std::printf("%zu,%zu,%s\n", number, index, expected_[number].shown(values, index).c_str());
    }
  }
}

}  // namespace stratbench::bench
