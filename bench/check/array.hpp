// One of a race's arrays, with its type erased so that a user's file has little to compile.
#pragma once

#include <stratbench/core/buffer.hpp>

#include <cstdint>
#include <cstring>
#include <memory>
#include <string>
#include <type_traits>
#include <vector>

namespace stratbench::bench {

/// How to read and write the elements of an output.
struct Element {
  double (*read)(const char*) = nullptr;
  void (*write)(char*, float) = nullptr;
  std::string (*exact_digits)(const char*) = nullptr;  ///< Only for integers.
  double relative_tolerance = 0;

  template <class T>
  static Element of() {
    // A half or a bfloat16 is a class that converts to float.
    using Number = std::conditional_t<std::is_arithmetic_v<T>, T, float>;
    Element element;
    element.read = [](const char* at) { return static_cast<double>(load<T, Number>(at)); };
    element.write = [](char* at, float number) {
      const auto value = static_cast<T>(number);
      std::memcpy(at, &value, sizeof value);
    };
    if constexpr (std::is_integral_v<T>) {
      element.exact_digits = [](const char* at) { return std::to_string(+load<T, T>(at)); };
    } else {
      element.relative_tolerance = sizeof(T) >= 8 ? 1e-10 : sizeof(T) == 4 ? 1e-5 : 1e-2;
    }
    return element;
  }

 private:
  template <class T, class Number>
  static Number load(const char* at) {
    T value;
    std::memcpy(static_cast<void*>(&value), at, sizeof value);
    return static_cast<Number>(value);
  }
};

class Array {
 public:
  enum class Role : std::uint8_t { input, output, scratch };

  struct Description {
    Role role;
    std::string name;
    size_t count;
    size_t element_bytes;
    Element element = {};
    const void* values = nullptr;  ///< On the host. Read only by the constructor.
    void* users_own = nullptr;     ///< On the device.
  };

  Array(Description description, bool has_gpu);

  /// What kernels are given. Without a GPU it is the host's copy.
  void* pointer();
  void* on_host();

  /// Puts back what every run starts from. Scratch that was given no values is left as it is.
  void restore(bool on_cpu);
  /// Spoils such scratch, so that no run can lean on what an earlier one left there.
  void poison(bool on_cpu);
  /// From now on, runs find this number in every element.
  void start_from(float number);

  [[nodiscard]] const std::vector<char>& start() const { return start_; }
  /// What the last run on that side left.
  const std::vector<char>& fetch(bool on_cpu);
  /// Throws WrongAnswer if a kernel wrote just outside the array.
  void check_margins() const;

  [[nodiscard]] const Description& description() const { return description_; }
  [[nodiscard]] size_t bytes() const { return description_.count * description_.element_bytes; }
  [[nodiscard]] bool was_given_values() const { return was_given_values_; }

 private:
  [[nodiscard]] bool is_restored() const;
  void upload_start();

  Description description_;
  bool was_given_values_;
  std::vector<char> start_;
  std::vector<char> host_;
  bool is_used_on_host_ = false;
  DeviceBuffer<char> with_margins_;
  DeviceBuffer<char> device_start_;
  char* device_ = nullptr;
};

}  // namespace stratbench::bench
