// All that a race declares at one point: its arrays, its variants, and how to check them.
//
// The function that receives a Setup returns before any variant runs, so lambdas must capture by
// value. `keep` gives anything else a life as long as theirs. That function is also called with
// other seeds, to get other inputs for the check.
#pragma once

#include <stratbench/bench/check/job.hpp>
#include <stratbench/bench/harness/axis.hpp>
#include <stratbench/bench/race/variant.hpp>
#include <stratbench/step_loop/end.hpp>

#include <deque>
#include <functional>
#include <memory>
#include <set>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace stratbench {

namespace bench {

/// What a Setup has been told.
struct Declarations : checking::Job {
  Point point;
  uint64_t seed = 0;
  bool has_gpu = false;
  std::vector<std::shared_ptr<void>> kept;
  std::deque<Variant> variants;
  std::function<void()> reference;
  Side side_of_reference = Side::host;
  /// Declares what can be known only by running the sources.
  std::function<void()> complete = [] {};
  bool allows_unchecked = false;
  /// These two are parts of messages, which name what the user should write.
  std::string call_that_allows_unchecked = "race.allow_unchecked()";
  std::string how_to_limit_sizes = "give race.axis Values::only_these or Values::multiples_of(N)";
  Work work;
  /// The axes that were read with `count`.
  std::set<std::string> counted;
};

class PythonJob;

}  // namespace bench

class Setup {
  friend class bench::PythonJob;
  using Role = bench::checking::Array::Role;

 public:
  explicit Setup(bench::Declarations& declared) : declared_(declared) {}

  /// An axis's value at this point.
  [[nodiscard]] size_t count(const std::string& axis) const;
  [[nodiscard]] double number(const std::string& axis) const;
  [[nodiscard]] const std::string& choice(const std::string& axis) const;

  /// The bytes of the file that --input names, in a race that `takes_input`. It throws if there is
  /// none, and so does `input_path`.
  [[nodiscard]] const std::string& input_file() const { return given_input().contents; }
  [[nodiscard]] const std::string& input_path() const { return given_input().path; }
  [[nodiscard]] bool has_input_file() const { return declared_.point.input != nullptr; }

  /// For generators of your own. `random_floats` and `rand` heed it by themselves.
  [[nodiscard]] uint64_t seed() const { return declared_.seed; }

  /// Copies the values to the device. No variant may change them, or keep anything made from them.
  template <class T>
  const T* input(const std::vector<T>& values, const char* name = "", int line = __builtin_LINE()) {
    return add_values(Role::input, bench::checking::name_or_line(name, line), values);
  }

  /// An input that is the same in every run, such as weights. A variant may prepare from it.
  template <class T>
  const T* constant(const std::vector<T>& values, const char* name = "",
                    int line = __builtin_LINE()) {
    return add_values(Role::constant, bench::checking::name_or_line(name, line), values);
  }

  /// An array that variants write. It is restored before each run, and compared after it. It starts
  /// as zeros, but if the reference turns out never to read them, a variant must not either.
  template <class T>
  T* output(size_t count, const char* name = "", int line = __builtin_LINE()) {
    return add<T>(Role::output, bench::checking::name_or_line(name, line), count, nullptr);
  }

  /// The same, for an array that is updated in place and starts from these values.
  template <class T>
  T* output(const std::vector<T>& start, const char* name = "", int line = __builtin_LINE()) {
    return add_values(Role::output, bench::checking::name_or_line(name, line), start);
  }

  /// The same, for device memory that you own. It starts from what it holds now.
  template <class T>
  T* output(T* on_device, size_t count, const char* name = "", int line = __builtin_LINE()) {
    return add<T>(Role::output, bench::checking::name_or_line(name, line), count, nullptr,
                  on_device);
  }

  /// An input in device memory that you own. Only one that is declared can be guarded and varied.
  template <class T>
  const T* input(const T* on_device, size_t count, const char* name = "",
                 int line = __builtin_LINE()) {
    return add<T>(Role::input, bench::checking::name_or_line(name, line), count, nullptr,
                  const_cast<T*>(on_device));
  }

  /// Working memory that is not compared. A run must write it before reading it.
  template <class T>
  T* scratch(size_t count, const char* name = "", int line = __builtin_LINE()) {
    return add<T>(Role::scratch, bench::checking::name_or_line(name, line), count, nullptr);
  }

  /// Working memory that every run finds with these values.
  template <class T>
  T* scratch(const std::vector<T>& start, const char* name = "", int line = __builtin_LINE()) {
    return add_values(Role::scratch, bench::checking::name_or_line(name, line), start);
  }

  /// The host's copy of an array, for the reference and for variants on the CPU.
  template <class T>
  T* on_host(T* array) {
    return reinterpret_cast<T*>(find(array).on(bench::Side::host));
  }

  /// Keeps an object, such as a thrust::device_vector, until the point has been measured.
  template <class T>
  T& keep(T object) {
    const auto kept = std::make_shared<T>(std::move(object));
    declared_.kept.push_back(kept);
    return *kept;
  }

  /// `work(stream)` queues the job. The first variant is the baseline, and without a `reference`
  /// its outputs are taken as right. Each is raced as a graph too, under the name NAME_graph.
  /// Code as it is takes no stream: `work()` may use any streams and waits, and the clock stops
  /// when the GPU is idle. If the name starts with cpu_, then `work()` does the job on the host.
  template <class Work>
  Variant& variant(const std::string& name, Work work) {
    constexpr bool kTakesStream = std::is_invocable_v<Work&, cudaStream_t>;
    static_assert(kTakesStream || std::is_invocable_v<Work&>,
                  "a variant takes one cudaStream_t, or nothing");
    return add(
        name, {}, kTakesStream,
        [own = std::make_shared<Work>(std::move(work))]([[maybe_unused]] cudaStream_t stream, int) {
          if constexpr (kTakesStream) {
            (*own)(stream);
          } else {
            (*own)();
          }
        });
  }

  /// The same with a knob, whose setting `work` takes last. The best setting stands for it.
  template <class Work>
  Variant& variant(const std::string& name, const Settings& settings, Work work) {
    constexpr bool kTakesStream = std::is_invocable_v<Work&, cudaStream_t, int>;
    static_assert(kTakesStream || std::is_invocable_v<Work&, int>,
                  "a variant with a knob takes a cudaStream_t and an int, or only the int");
    return add(name, settings, kTakesStream,
               [own = std::make_shared<Work>(std::move(work))]([[maybe_unused]] cudaStream_t stream,
                                                               int setting) {
                 if constexpr (kTakesStream) {
                   (*own)(stream, setting);
                 } else {
                   (*own)(setting);
                 }
               });
  }

  /// Races the ways of step_loop/ladder.cuh to repeat `step(stream)`. The end is
  /// `step_loop::times(n)`, `step_loop::until_set(done)`, `step_loop::until_cleared(running)` or
  /// `step_loop::while_set(changed)`. Of several loops each needs a name, which comes before those
  /// of its rungs.
  void loop(const std::string& name, const step_loop::End& end, const Variant::Enqueue& step);
  void loop(const step_loop::End& end, const Variant::Enqueue& step) { loop("", end, step); }

  /// Short for `step_loop::until_set(done, most_steps)`.
  template <class Flag>
  void loop(Flag* done, const Variant::Enqueue& step, size_t most_steps = step_loop::kMostSteps) {
    loop("", step_loop::until_set(done, most_steps), step);
  }
  template <class Flag>
  void loop(const std::string& name, Flag* done, const Variant::Enqueue& step,
            size_t most_steps = step_loop::kMostSteps) {
    loop(name, step_loop::until_set(done, most_steps), step);
  }

  /// Untimed code that writes the right answer to the outputs' `on_host` copies.
  void reference(std::function<void()> on_cpu) { declared_.reference = std::move(on_cpu); }

  /// An element is right within `absolute + relative * |expected|`, in place of the default.
  void tolerance(const void* output, double relative, double absolute = 0);

  /// The elements may come in any order.
  void any_order(const void* output) { output_of(output).is_in_any_order = true; }

  /// The same for the first `*count` elements, and the rest mean nothing. Outputs that share a
  /// count are taken to be filled together, so their elements must stay paired.
  template <class Count>
  void any_order(const void* output, const Count* count) {
    static_assert(std::is_integral_v<Count>, "a count is an integer");
    add_count(output, count, bench::checking::fields_of<Count>().front().number);
  }

  /// Compares these members of a struct, and nothing else of it: `at.fields(y, &Hit::id, &Hit::t)`.
  template <class T, class... Members>
  void fields(const T* array, Members... members) {
    static_assert(sizeof...(Members) > 0, "name the fields, as in &Hit::id");
    bench::checking::Fields found;
    int number = 0;
    const bool are_known =
        (bench::checking::add_member<T>(found, members, 0, ", field " + std::to_string(++number)) &&
         ...);
    set_fields(array, are_known ? found : bench::checking::Fields{}, number);
  }

  /// Only the first `width` elements of every `pitch` are compared. Errors are given by row and
  /// column.
  void rows(const void* output, size_t width, size_t pitch);

  /// `test(found)` says whether the output is right, from its copy on the host. It takes the place
  /// of the comparison, and may read other inputs and outputs through `on_host`.
  template <class T, class Test>
  void check(const T* output, Test test) {
    static_assert(std::is_invocable_r_v<bool, Test&, const T*>,
                  "a test takes a const T*, and returns a bool");
    output_of(output).test = [own = std::make_shared<Test>(std::move(test))](const void* found) {
      return static_cast<bool>((*own)(static_cast<const T*>(found)));
    };
  }

  /// The least that the job must move and compute, for rates and for the floor.
  void bytes(double moved) { declared_.work.device_bytes = moved; }
  void flops(double in_float, double in_double = 0) {
    declared_.work.float_flops = in_float;
    declared_.work.double_flops = in_double;
  }

 private:
  template <class T>
  T* add(Role role, const std::string& name, size_t count, const void* values,
         T* users_own = nullptr) {
    static_assert(std::is_trivially_destructible_v<T>, "an array's elements are copied as bytes");
    return static_cast<T*>(add_array(
        {role, name, count, sizeof(T), bench::checking::fields_of<T>(), values, users_own}));
  }

  template <class T>
  T* add_values(Role role, const std::string& name, const std::vector<T>& values) {
    if constexpr (std::is_same_v<T, bool>) {
      const std::vector<char> unpacked(values.begin(), values.end());
      return add<T>(role, name, values.size(), unpacked.data());
    } else {
      return add<T>(role, name, values.size(), values.data());
    }
  }

  Variant& add(const std::string& name, const Settings& settings, bool takes_stream,
               std::function<void(cudaStream_t, int)> call);
  [[nodiscard]] const bench::Input& given_input() const;
  void add_count(const void* output, const void* count, const bench::checking::Number& number);
  void set_fields(const void* array, const bench::checking::Fields& fields, int last_member);
  void* add_array(bench::checking::Array::Description description);
  bench::checking::Array& find(const void* pointer);
  bench::checking::Output& output_of(const void* pointer);

  bench::Declarations& declared_;
};

}  // namespace stratbench
