// The numbers inside an array's element, with their types erased so that the checker is compiled
// once.
#pragma once

#include <cmath>
#include <cstring>
#include <limits>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

namespace stratbench::bench::checking {

/// How to read and write one type of number.
struct Number {
  size_t bytes = 0;
  double (*read)(const char*) = nullptr;
  void (*write)(char*, double) = nullptr;
  std::string (*exact_digits)(const char*) = nullptr;  ///< Only for integers.
  double epsilon = 0;                                  ///< The step from 1 to the next value.
  double least_step = 0;                               ///< Near zero.

  [[nodiscard]] bool is_integer() const { return exact_digits != nullptr; }
};

/// A value is right within `absolute + relative * |expected|`.
struct ErrorLimit {
  double relative;
  double absolute;
};

struct Field {
  size_t offset;
  Number number;
  std::string name = {};  ///< Empty if the element is just this number.
  /// The two parts of a complex number share a scale, so each has the other's offset.
  std::optional<size_t> other_part = {};
  /// The user's own, in place of the yardstick.
  std::optional<ErrorLimit> limit = {};
};

/// Empty for a struct that we know nothing about.
using Fields = std::vector<Field>;

namespace detail {

/// A half, a bfloat16 or an fp8 is a small class that converts to float and back.
template <class T>
inline constexpr bool kIsSmallFloat =
    std::is_class_v<T> && sizeof(T) <= 2 && std::is_constructible_v<float, T> &&
    std::is_constructible_v<T, float>;

/// Those of the standard library, Thrust and libcu++ are all alike in this.
template <class T, class = void>
inline constexpr bool kIsComplex = false;
template <class T>
inline constexpr bool
    kIsComplex<T, std::void_t<typename T::value_type, decltype(std::declval<T>().imag())>> = true;

template <class T, class = void>
inline constexpr bool kIsStdArray = false;
template <class T>
inline constexpr bool kIsStdArray<T, decltype(std::declval<T&>().fill(std::declval<T&>()[0]))> =
    true;

// NOLINTBEGIN(bugprone-macro-parentheses): a name that is declared cannot have them.
#define STRATBENCH_HAS_MEMBER(Name, member) \
  template <class T, class = void>          \
  inline constexpr bool Name = false;       \
  template <class T>                        \
  inline constexpr bool                     \
      Name<T, std::enable_if_t<std::is_member_object_pointer_v<decltype(&T::member)>>> = true
// NOLINTEND(bugprone-macro-parentheses)
STRATBENCH_HAS_MEMBER(kHasX, x);
STRATBENCH_HAS_MEMBER(kHasY, y);
STRATBENCH_HAS_MEMBER(kHasZ, z);
STRATBENCH_HAS_MEMBER(kHasW, w);
#undef STRATBENCH_HAS_MEMBER

template <class T>
T load(const char* at) {
  T value;
  std::memcpy(static_cast<void*>(&value), at, sizeof value);
  return value;
}

template <class T>
Number number_of() {
  using Plain = std::conditional_t<std::is_arithmetic_v<T>, T, float>;
  // Memory that was never written may hold a bool that is neither true nor false.
  using Stored = std::conditional_t<std::is_same_v<T, bool>, unsigned char, T>;
  Number number;
  number.bytes = sizeof(T);
  number.read = [](const char* at) {
    return static_cast<double>(static_cast<Plain>(load<Stored>(at)));
  };
  number.write = [](char* at, double wanted) {
    const auto value = static_cast<T>(static_cast<Plain>(wanted));
    std::memcpy(at, &value, sizeof value);
  };
  if constexpr (std::is_integral_v<T>) {
    number.exact_digits = [](const char* at) { return std::to_string(+load<Stored>(at)); };
  } else if constexpr (std::is_floating_point_v<T>) {
    using Limits = std::numeric_limits<std::conditional_t<sizeof(T) == 4, float, double>>;
    number.epsilon = Limits::epsilon();
    // Fast math flushes whatever is smaller to zero.
    number.least_step = Limits::min();
  } else {
    const auto holds = [](double value) {
      return static_cast<float>(static_cast<T>(static_cast<float>(value))) == value;
    };
    for (number.epsilon = 1; holds(1 + number.epsilon / 2);) number.epsilon /= 2;
    for (number.least_step = 1; holds(number.least_step / 2);) number.least_step /= 2;
  }
  return number;
}

}  // namespace detail

template <class T>
Fields fields_of(size_t offset = 0, const std::string& name = "");

/// Adds the numbers of one member of a struct. Returns whether it is of a type that we know.
template <class T, class Member, class Owner>
bool add_member(Fields& fields, Member Owner::* member, size_t offset, const std::string& name) {
  alignas(T) static const char room[sizeof(T)] = {};
  const auto* const place = &(reinterpret_cast<const T*>(room)->*member);
  const Fields added = fields_of<std::remove_cv_t<Member>>(
      offset + (reinterpret_cast<const char*>(place) - room), name);
  fields.insert(fields.end(), added.begin(), added.end());
  return !added.empty();
}

template <class T>
Fields fields_of([[maybe_unused]] size_t offset, [[maybe_unused]] const std::string& name) {
  Fields fields;
  if constexpr (std::is_arithmetic_v<T> || detail::kIsSmallFloat<T>) {
    fields.push_back({offset, detail::number_of<T>(), name});
  } else if constexpr (std::is_enum_v<T>) {
    fields = fields_of<std::underlying_type_t<T>>(offset, name);
  } else if constexpr (detail::kIsComplex<T>) {
    const Number part = detail::number_of<typename T::value_type>();
    fields.push_back({offset, part, name + ".real", offset + part.bytes});
    fields.push_back({offset + part.bytes, part, name + ".imag", offset});
  } else if constexpr (std::is_array_v<T> || detail::kIsStdArray<T>) {
    using Item = std::remove_reference_t<decltype(std::declval<T&>()[0])>;
    for (size_t at = 0; at < sizeof(T); at += sizeof(Item)) {
      const Fields item =
          fields_of<Item>(offset + at, name + "[" + std::to_string(at / sizeof(Item)) + "]");
      fields.insert(fields.end(), item.begin(), item.end());
    }
  } else if constexpr (detail::kHasX<T>) {
    add_member<T>(fields, &T::x, offset, name + ".x");
    if constexpr (detail::kHasY<T>) add_member<T>(fields, &T::y, offset, name + ".y");
    if constexpr (detail::kHasZ<T>) add_member<T>(fields, &T::z, offset, name + ".z");
    if constexpr (detail::kHasW<T>) add_member<T>(fields, &T::w, offset, name + ".w");
    // One of CUDA's vector types has nothing else.
    size_t covered = 0;
    for (const Field& field : fields) covered += field.number.bytes;
    if (covered != sizeof(T)) fields.clear();
  }
  return fields;
}

}  // namespace stratbench::bench::checking
