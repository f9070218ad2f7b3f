// Races kernels that you already have. Each variant is a lambda that queues its work on a stream:
//
//   int main(int argc, char** argv) {
//     stratbench::Race race("update");
//     race.axis("n", {1e3, 1e5, 2e7});
//     return race.run(argc, argv, [](stratbench::Setup& at) {
//       const size_t n = at.count("n");
//       const float* x = at.input(stratbench::random_floats(n));
//       float* y = at.output<float>(n, "y");
//       at.variant("two", [=](cudaStream_t s) { first<<<..., s>>>(y, x); second<<<..., s>>>(y); });
//       at.variant("fused", [=](cudaStream_t s) { both<<<..., s>>>(y, x); });
//     });
//   }
//
// `stratbench run my.cu` builds and runs it. race/setup.hpp lists all that `at` offers.
#pragma once

#include <stratbench/bench/race/setup.hpp>

#include <cuda_runtime.h>

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace stratbench {

/// Which other values of an axis the code is meant for. Those may come from --set, lie near a
/// crossover, or be the odd size that is checked.
struct Values {
  bool are_only_these = false;
  size_t multiple = 1;

  static const Values any;
  static const Values only_these;
  static constexpr Values multiples_of(size_t multiple) { return {false, multiple}; }
};
inline constexpr Values Values::any{};
inline constexpr Values Values::only_these{true};

class Race {
 public:
  explicit Race(std::string name, std::string question = "Which variant is the fastest?")
      : name_(std::move(name)), question_(std::move(question)) {
#ifndef __OPTIMIZE__
    host_code_unoptimised_ = true;
#endif
#ifdef __CUDACC_DEBUG__
    device_code_debuggable_ = true;
#endif
  }

  /// Every combination of the axes' values is measured.
  Race& axis(const std::string& name, std::initializer_list<double> values,
             Values allowed = Values::any);
  Race& axis(const std::string& name, std::initializer_list<const char*> choices);
  Race& axis(const std::string& name, const std::vector<std::string>& choices);

  template <class Number, class = std::enable_if_t<std::is_arithmetic_v<Number>>>
  Race& axis(const std::string& name, const std::vector<Number>& values,
             Values allowed = Values::any) {
    axes_.push_back(
        {name, {values.begin(), values.end()}, {}, allowed, std::is_integral_v<Number>});
    return *this;
  }

  template <class Integer, class = std::enable_if_t<std::is_integral_v<Integer>>>
  Race& axis(const std::string& name, std::initializer_list<Integer> values,
             Values allowed = Values::any) {
    return axis(name, std::vector<Integer>(values), allowed);
  }

  /// Lets --input name a file, whose bytes are `at.input_file()`.
  Race& takes_input();

  /// Allows a race with no output, or with one that nothing writes. Its verdicts say "unchecked".
  Race& allow_unchecked();

  /// Calls `set_up` a few times for each point, with several seeds, and once before that to learn
  /// the variants' names. It returns the exit status.
  int run(int argc, char** argv, const std::function<void(Setup&)>& set_up) const;

 private:
  struct DeclaredAxis {
    std::string name;
    std::vector<double> numbers;
    std::vector<std::string> choices;
    Values allowed;
    bool was_typed_as_integers = false;
  };

  std::string name_;
  std::string question_;
  std::vector<DeclaredAxis> axes_;
  bool takes_input_ = false;
  bool allows_unchecked_ = false;
  bool host_code_unoptimised_ = false;
  bool device_code_debuggable_ = false;
};

/// Uniform in [low, high), and the same on every machine. Inside a set-up, `at.seed()` is mixed
/// into `seed`.
std::vector<float> random_floats(size_t count, uint64_t seed = 1, float low = -1, float high = 1);

}  // namespace stratbench
