// Errors that are small beside the values, and orders of summation.
#include <cuda_fp16.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "races.hpp"

namespace {

float by_halves(const float* x, size_t count) {
  if (count <= 32) return std::accumulate(x, x + count, 0.F);
  return by_halves(x, count / 2) + by_halves(x + count / 2, count - count / 2);
}

void masked(Setup& at) {
  const float* const x = host_input(at, random_floats(kSize));
  float* const y = host_output<float>(at, kSize);
  const auto scores = [=](float factor) {
    for (size_t i = 0; i < kSize; ++i) y[i] = x[i] < 0.6F ? -1e9F : factor * std::sin(40 * x[i]);
  };
  at.variant("cpu_right", [=] { scores(1); });
  at.variant("cpu_rounded", [=] { scores(1.000001F); });
  at.variant("cpu_wrong_zeros", [=] { scores(0); });
}

template <class T>
void add_steps(Setup& at, float low, float high, bool is_in_place) {
  const std::vector<float> drawn = random_floats(kSize, 1, low, high);
  const std::vector<T> start(drawn.begin(), drawn.end());
  const float* const slope = host_input(at, random_floats(kSize, 2), "slope");
  T* const to = is_in_place ? at.on_host(at.output(start, "y")) : host_output<T>(at, kSize);
  const T* const from = is_in_place ? to : host_input(at, start);
  const auto step = [=](double rate, size_t count) {
    for (size_t i = 0; i < kSize; ++i) {
      to[i] = static_cast<float>(static_cast<float>(from[i]) - (i < count ? rate * slope[i] : 0));
    }
  };
  at.variant("cpu_right", [=] { step(1e-3, kSize); });
  at.variant("cpu_in_two_halves", [=] {
    step(5e-4, kSize);
    for (size_t i = 0; i < kSize; ++i) to[i] = static_cast<float>(to[i]) - 5e-4F * slope[i];
  });
  at.variant("cpu_wrong_sign", [=] { step(-1e-3, kSize); });
  at.variant("cpu_wrong_first_quarter", [=] { step(1e-3, kSize / 4); });
}

void add_half_means(Setup& at, float scale) {
  constexpr size_t kRows = 64;
  constexpr size_t kKeys = 4096;
  const float* const x = host_input(at, random_floats(kRows * kKeys, 1, 0.5F, 1));
  __half* const y = host_output<__half>(at, kRows);
  const auto means = [=] {
    for (size_t row = 0; row < kRows; ++row)
      y[row] = scale * by_halves(x + row * kKeys, kKeys) / kKeys;
  };
  at.variant("cpu_means", means);
  at.variant("cpu_one_step", [=] {
    means();
    __half_raw bits = y[0];
    ++bits.x;
    y[0] = bits;
  });
  at.variant("cpu_wrong_constant",
             [=] { std::fill_n(y, kRows, __half(scale == 1 ? 0.75F : 0.F)); });
}

void add_sums(Setup& at, size_t count, float low) {
  const float* const x = host_input(at, random_floats(count, 1, low, 1));
  float* const sum = host_output<float>(at, 1, "sum");
  at.variant("cpu_serial", [=] { *sum = std::accumulate(x, x + count, 0.F); });
  at.variant("cpu_tree", [=] { *sum = by_halves(x, count); });
  at.variant("cpu_in_double",
             [=] { *sum = static_cast<float>(std::accumulate(x, x + count, 0.0)); });
  at.variant("cpu_wrong_half", [=] { *sum = by_halves(x, count / 2); });
}

void prefix_sums(Setup& at) {
  constexpr size_t kCount = 200'000;
  const float* const x = host_input(at, random_floats(kCount, 1, 0, 1));
  float* const y = host_output<float>(at, kCount);
  at.variant("cpu_serial", [=] { std::partial_sum(x, x + kCount, y); });
  at.variant("cpu_in_double", [=] { std::inclusive_scan(x, x + kCount, y, std::plus(), 0.0); });
  at.variant("cpu_wrong_exclusive", [=] { std::exclusive_scan(x, x + kCount, y, 0.F); });
}

/// The variant `cpu_coarse` rounds one factor to the ten bits that TF32 has.
float* add_products(Setup& at, float low, bool has_coarse) {
  constexpr size_t kSide = 16;
  constexpr size_t kInner = 1024;
  const float* const a = host_input(at, random_floats(kSide * kInner, 1, low, 1), "a");
  const float* const b = host_input(at, random_floats(kSide * kInner, 2, low, 1), "b");
  float* const c = host_output<float>(at, kSide * kSide, "c");
  const auto multiply = [=](auto zero, auto factor) {
    for (size_t cell = 0; cell < kSide * kSide; ++cell) {
      auto sum = zero;
      for (size_t k = 0; k < kInner; ++k)
        sum += factor(a[cell / kSide * kInner + k]) * b[cell % kSide * kInner + k];
      c[cell] = static_cast<float>(sum);
    }
  };
  const auto as_it_is = [](float value) { return value; };
  const auto coarse = [](float value) { return std::round(value * 512) / 512; };
  at.variant("cpu_in_float", [=] { multiply(0.F, as_it_is); });
  at.variant("cpu_in_double", [=] { multiply(0.0, as_it_is); });
  if (has_coarse) at.variant("cpu_coarse", [=] { multiply(0.F, coarse); });
  if (std::getenv("REFERENCE") != nullptr) at.reference([=] { multiply(0.0, as_it_is); });
  return c;
}

void coarse_product(Setup& at) {
  float* const c = add_products(at, -1, true);
  if (const char* const limits = std::getenv("TOLERANCE")) {
    char* rest = nullptr;
    const double relative = std::strtod(limits, &rest);
    at.tolerance(c, relative, std::strtod(rest + 1, nullptr));
  }
}

/// The serial sum sticks at 2^24.
void stuck_sum(Setup& at) {
  const size_t count = at.count("n");
  std::vector<float> values = random_floats(count, 1, 0, 1);
  values[0] = count > kSize ? 0x1p24F : 0;
  const float* const x = host_input(at, values);
  float* const sum = host_output<float>(at, 1, "sum");
  at.variant("cpu_serial", [=] { *sum = std::accumulate(x, x + count, 0.F); });
  at.variant("cpu_tree", [=] { *sum = by_halves(x, count); });
}

void small_rows(Setup& at) {
  const float* const x = host_input(at, random_floats(kSize));
  float* const y = host_output<float>(at, kSize);
  const auto scale = [=](float of_small_rows) {
    for (size_t i = 0; i < kSize; ++i) y[i] = x[i] * (i < kSize / 10 ? of_small_rows : 2);
  };
  at.variant("cpu_right", [=] { scale(1e-6F); });
  at.variant("cpu_flushes", [=] { scale(0); });
}

void add_vacuous(Setup& at, float (*value)(float, size_t), double tolerance = 0) {
  const float* const x = host_input(at, random_floats(kSize));
  float* const y = at.on_host(at.output(random_floats(kSize, 2), "y"));
  if (tolerance > 0) at.tolerance(y, 0, tolerance);
  at.variant("cpu_first", [=] {
    for (size_t i = 0; i < kSize; ++i) y[i] = value(x[i], i);
  });
}

}  // namespace

NamedRaces races_of_tolerances() {
  return {
      {"masked", {masked}},
      {"small_step_in_float", {[](Setup& at) { add_steps<float>(at, 290, 310, true); }}},
      {"small_step_to_another_array", {[](Setup& at) { add_steps<float>(at, 290, 310, false); }}},
      {"small_step_in_half", {[](Setup& at) { add_steps<__half>(at, -1, 1, true); }}},
      {"half_means", {[](Setup& at) { add_half_means(at, 1); }}},
      {"tiny_half_means", {[](Setup& at) { add_half_means(at, 2e-6F); }}},
      {"sums_of_both_signs", {[](Setup& at) { add_sums(at, 200'000, -1); }}},
      {"sums_of_one_sign", {[](Setup& at) { add_sums(at, 200'000, 0); }}},
      {"prefix_sums", {prefix_sums}},
      {"products_of_both_signs", {[](Setup& at) { add_products(at, -1, false); }}},
      {"products_of_one_sign", {[](Setup& at) { add_products(at, 0, false); }}},
      {"coarse_product", {coarse_product}},
      {"stuck_sum",
       {stuck_sum,
        [](stratbench::Race& race) {
          race.axis("n", {100, 1000, 2e5}, stratbench::Values::only_these);
        }}},
      {"small_rows", {small_rows}},
      {"all_infinite",
       {[](Setup& at) { add_vacuous(at, [](float, size_t) { return INFINITY; }); }}},
      {"nearly_all_nan",
       {[](Setup& at) { add_vacuous(at, [](float, size_t i) { return i == 0 ? 0 : NAN; }); }}},
      {"wide_tolerance",
       {[](Setup& at) { add_vacuous(at, [](float x, size_t) { return x; }, 5); }}},
      {"infinite_mask", {[](Setup& at) {
         add_vacuous(at, [](float x, size_t i) { return i % 10 == 0 ? x : -INFINITY; });
       }}}};
}
