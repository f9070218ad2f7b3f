// All that a race declares at one point: its arrays, its variants, and how to check them.
//
// The function that receives a Setup returns before any variant runs, so lambdas must capture by
// value. `keep` gives anything else a life as long as theirs.
#pragma once

#include <stratbench/bench/check/array.hpp>
#include <stratbench/bench/check/expected.hpp>
#include <stratbench/bench/harness/axis.hpp>
#include <stratbench/bench/race/variant.hpp>

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace stratbench {

namespace bench {

/// What a Setup has been told.
struct Declarations {
  Point point;
  bool has_gpu = false;
  std::vector<std::shared_ptr<void>> kept = {};
  std::deque<Array> arrays = {};
  std::deque<Variant> variants = {};
  std::map<const Array*, OutputTolerance> tolerances = {};
  std::function<void()> reference = {};
  bool has_loop = false;
  double bytes = 0;
  double float_flops = 0;
  double double_flops = 0;
};

}  // namespace bench

class Setup {
  using Role = bench::Array::Role;

 public:
  explicit Setup(bench::Declarations& declared) : declared_(declared) {}

  /// An axis's value at this point.
  [[nodiscard]] size_t count(const std::string& axis) const;
  [[nodiscard]] double number(const std::string& axis) const;
  [[nodiscard]] const std::string& choice(const std::string& axis) const;

  /// Copies the values to the device.
  template <class T>
  const T* input(const std::vector<T>& values, const char* name = "", int line = __builtin_LINE()) {
    return add<T>(Role::input, named(name, line), values.size(), values.data());
  }

  /// An array that variants write. It is restored before each run, and compared after it. It starts
  /// as zeros, but if the reference turns out never to read them, a variant must not either.
  template <class T>
  T* output(size_t count, const char* name = "", int line = __builtin_LINE()) {
    return add<T, true>(Role::output, named(name, line), count, nullptr);
  }

  /// The same, for an array that is updated in place and starts from these values.
  template <class T>
  T* output(const std::vector<T>& start, const char* name = "", int line = __builtin_LINE()) {
    return add<T, true>(Role::output, named(name, line), start.size(), start.data());
  }

  /// The same, for device memory that you own. It starts from what it holds now.
  template <class T>
  T* output(T* on_device, size_t count, const char* name = "", int line = __builtin_LINE()) {
    return add<T, true>(Role::output, named(name, line), count, nullptr, on_device);
  }

  /// An input that you own needs no declaring, unless a variant on the CPU is to read it.
  template <class T>
  const T* input(const T* on_device, size_t count, const char* name = "",
                 int line = __builtin_LINE()) {
    return add<T>(Role::input, named(name, line), count, nullptr, const_cast<T*>(on_device));
  }

  /// Working memory that is not compared. A run must write it before reading it.
  template <class T>
  T* scratch(size_t count, const char* name = "", int line = __builtin_LINE()) {
    return add<T>(Role::scratch, named(name, line), count, nullptr);
  }

  /// Working memory that every run finds with these values.
  template <class T>
  T* scratch(const std::vector<T>& start, const char* name = "", int line = __builtin_LINE()) {
    return add<T>(Role::scratch, named(name, line), start.size(), start.data());
  }

  /// The host's copy of an array, for the reference and for variants on the CPU.
  template <class T>
  T* on_host(T* array) {
    return static_cast<T*>(find(array).on_host());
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
  /// If the name starts with cpu_, then `work()` takes no stream, and does the job on the host.
  template <class Work>
  Variant& variant(const std::string& name, Work work) {
    constexpr bool kOnGpu = std::is_invocable_v<Work&, cudaStream_t>;
    static_assert(kOnGpu || std::is_invocable_v<Work&>, "a variant takes one cudaStream_t");
    return add(
        name, {}, !kOnGpu,
        [own = std::make_shared<Work>(std::move(work))]([[maybe_unused]] cudaStream_t stream, int) {
          if constexpr (kOnGpu) {
            (*own)(stream);
          } else {
            (*own)();
          }
        });
  }

  /// The same with a knob, whose setting `work` takes last. The best setting stands for it.
  template <class Work>
  Variant& variant(const std::string& name, const Settings& settings, Work work) {
    constexpr bool kOnGpu = std::is_invocable_v<Work&, cudaStream_t, int>;
    static_assert(kOnGpu || std::is_invocable_v<Work&, int>,
                  "a variant with a knob takes a cudaStream_t and an int");
    return add(name, settings, !kOnGpu,
               [own = std::make_shared<Work>(std::move(work))]([[maybe_unused]] cudaStream_t stream,
                                                               int setting) {
                 if constexpr (kOnGpu) {
                   (*own)(stream, setting);
                 } else {
                   (*own)(setting);
                 }
               });
  }

  /// Races four ways to repeat `step(stream)` until it sets `*done` on the device: wait_each,
  /// check_every, graph_of_steps and while_graph. The flag is cleared before each run.
  /// The second and third run surplus steps, which must leave the outputs and the flag alone.
  template <class Flag>
  void loop(Flag* done, const Variant::Enqueue& step, size_t most_steps = 100'000) {
    static_assert(std::is_integral_v<Flag> && sizeof(Flag) <= 8,
                  "the flag is an integer or a bool");
    add_loop(done, sizeof(Flag), step, most_steps);
  }

  /// Untimed code that writes the right answer to the outputs' `on_host` copies.
  void reference(std::function<void()> on_cpu) { declared_.reference = std::move(on_cpu); }

  /// An element is right within `absolute + relative * |expected|`.
  void tolerance(const void* output, double relative, double absolute = 0);

  /// The least that the job must move and compute, for rates and for the floor.
  void bytes(double moved) { declared_.bytes = moved; }
  void flops(double in_float, double in_double = 0) {
    declared_.float_flops = in_float;
    declared_.double_flops = in_double;
  }

 private:
  /// In messages, an array that has no name goes by the line that declares it.
  static std::string named(const std::string& name, int line) {
    return name.empty() ? "the array of line " + std::to_string(line) : name;
  }

  template <class T, bool Compared = false>
  T* add(Role role, const std::string& name, size_t count, const void* values,
         T* users_own = nullptr) {
    static_assert(std::is_trivially_copyable_v<T> || std::is_constructible_v<float, T>,
                  "an array's elements must be trivially copyable");
    bench::Element element;
    if constexpr (Compared && std::is_constructible_v<float, T>) {
      element = bench::Element::of<T>();
    } else {
      static_assert(!Compared,
                    "an output holds numbers: declare structs as their floats, and cast");
    }
    declared_.arrays.emplace_back(
        bench::Array::Description{role, name, count, sizeof(T), element, values, users_own},
        declared_.has_gpu);
    return static_cast<T*>(declared_.arrays.back().pointer());
  }

  Variant& add(const std::string& name, const Settings& settings, bool on_cpu,
               std::function<void(cudaStream_t, int)> call);
  void add_loop(void* done, size_t flag_bytes, const Variant::Enqueue& step, size_t most_steps);
  bench::Array& find(const void* pointer);

  bench::Declarations& declared_;
};

}  // namespace stratbench
