// Outputs that were never cleared, and those that are more than an array of numbers.
#include <algorithm>
#include <cmath>
#include <complex>
#include <numeric>

#include "races.hpp"

namespace {

struct Hit {
  int id;
  float distance;
  char flag;
};

template <class T>
void add_histograms(Setup& at) {
  constexpr size_t kBins = 16;
  const float* const x = host_input(at, random_floats(kSize, 1, 0, kBins));
  T* const counts = host_output<T>(at, kBins, "counts");
  T* const largest = host_output<T>(at, 1, "largest");
  const auto count = [=] {
    for (size_t i = 0; i < kSize; ++i)
      *largest = std::max(*largest, ++counts[static_cast<size_t>(x[i])]);
  };
  const auto clear = [=](size_t bins, bool largest_too) {
    std::fill_n(counts, bins, 0);
    if (largest_too) *largest = 0;
  };
  at.variant("cpu_clears", [=] { clear(kBins, true), count(); });
  at.variant("cpu_wrong_no_clear", [=] { clear(0, true), count(); });
  at.variant("cpu_wrong_clears_bytes", [=] { clear(kBins / sizeof(T), true), count(); });
  at.variant("cpu_wrong_maximum", [=] { clear(kBins, false), count(); });
}

void any_order(Setup& at) {
  const float* const x = host_input(at, random_floats(kSize));
  int* const ids = host_output<int>(at, kSize, "ids");
  float* const roots = host_output<float>(at, kSize, "roots");
  int* const count = host_output<int>(at, 1, "count");
  at.any_order(ids, count);
  at.any_order(roots, count);
  const auto backwards = [=] {
    for (int i = kSize - 1; i >= 0; --i) {
      ids[*count] = i;
      roots[*count] = 1 / (1 / std::sqrt(x[i]));
      *count += x[i] > 0.5F ? 1 : 0;
    }
  };
  at.variant("cpu_forwards", [=] {
    for (int i = 0; i < static_cast<int>(kSize); ++i) {
      if (x[i] <= 0.5F) continue;
      roots[*count] = std::sqrt(x[i]);
      ids[(*count)++] = i;
    }
  });
  at.variant("cpu_backwards", backwards);
  at.variant("cpu_wrong_repeats_one", [=] { backwards(), ids[1] = ids[0], roots[1] = roots[0]; });
  at.variant("cpu_wrong_loses_one", [=] { backwards(), --*count; });
  at.variant("cpu_wrong_pairs", [=] { backwards(), std::reverse(roots, roots + *count); });
  at.variant("cpu_wrong_count", [=] { backwards(), *count = 5000; });
}

/// Rounding changes the order of points whose first coordinates are nearly equal.
void points_in_any_order(Setup& at) {
  const float* const x = host_input(at, random_floats(kSize));
  float2* const points = host_output<float2>(at, kSize, "points");
  at.any_order(points);
  const auto place = [=](float nudge) {
    for (size_t i = 0; i < kSize; ++i)
      points[i] = {std::ceil(50 * x[i]) * (i % 2 == 0 ? nudge : 1), x[kSize - 1 - i]};
  };
  at.variant("cpu_plain", [=] { place(1); });
  at.variant("cpu_reversed", [=] { place(1.0000001F), std::reverse(points, points + kSize); });
  at.variant("cpu_wrong_swapped", [=] { place(1), std::swap(points[0].y, points[1].y); });
}

void add_structs(Setup& at, bool are_declared) {
  const float* const x = host_input(at, random_floats(kSize));
  Hit* const hits = host_output<Hit>(at, kSize, "hits");
  if (are_declared) at.fields(hits, &Hit::id, &Hit::distance);
  const auto find = [=](int first_id, float factor, char flag) {
    for (size_t i = 0; i < kSize; ++i) {
      hits[i].id = first_id + static_cast<int>(i);
      hits[i].distance = factor * x[i];
      hits[i].flag = flag;
    }
  };
  at.variant("cpu_right", [=] { find(0, 1, 0); });
  at.variant("cpu_wrong_ids", [=] { find(1, 1, 0); });
  at.variant(are_declared ? "cpu_rounded" : "cpu_wrong_to_the_bit",
             [=] { find(0, 1.0000002F, 1); });
}

void cast_structs(Setup& at) {
  const float* const x = host_input(at, random_floats(kSize));
  auto* const hits = reinterpret_cast<Hit*>(host_output<float>(at, 3 * kSize));
  at.variant("cpu_first", [=] {
    for (size_t i = 0; i < kSize; ++i) hits[i] = {static_cast<int>(i), x[i], 0};
  });
}

void known_types(Setup& at) {
  const float* const x = host_input(at, random_floats(kSize));
  auto* const turns = host_output<std::complex<float>>(at, kSize, "turns");
  int4* const cells = host_output<int4>(at, kSize, "cells");
  bool* const flags = host_output<bool>(at, kSize, "flags");
  const auto fill = [=] {
    for (size_t i = 0; i < kSize; ++i) {
      turns[i] = std::polar(1.F, x[i]);
      cells[i] = {1, 2, 3, static_cast<int>(100 * x[i])};
      flags[i] = x[i] > 0;
    }
  };
  at.variant("cpu_right", fill);
  at.variant("cpu_rounded", [=] {
    fill();
    for (size_t i = 0; i < kSize; ++i) turns[i] = std::pow(std::polar(1.F, x[i] / 2), 2);
  });
  at.variant("cpu_wrong_part", [=] { fill(), turns[5] = std::conj(turns[5]); });
  at.variant("cpu_wrong_lane", [=] { fill(), ++cells[6].w; });
  at.variant("cpu_wrong_flag", [=] { fill(), flags[7] = !flags[7]; });
}

/// Any index of a large value will do. The test holds its own copy of the inputs.
void own_test(Setup& at) {
  const std::vector<float> values = random_floats(kSize);
  const float* const x = host_input(at, values);
  int* const index = host_output<int>(at, 1, "index");
  at.check(index, [=](const int* found) {
    return *found >= 0 && *found < 1000 && values[*found] > 0.99F;
  });
  const auto largest = [=](const float* of) {
    return static_cast<int>(std::max_element(of, of + kSize) - of);
  };
  at.variant("cpu_wrong_smallest", [=] { *index = std::min_element(x, x + kSize) - x; });
  at.variant("cpu_largest", [=] { *index = largest(x); });
  at.variant("cpu_first",
             [=] { *index = std::find_if(x, x + kSize, [](float v) { return v > 0.99F; }) - x; });
  at.variant("cpu_wrong_prepared", [=] { *index = largest(values.data()); });
}

void lenient_test(Setup& at) {
  int* const y = host_output<int>(at, 1);
  at.check(y, [](const int* /*found*/) { return true; });
  at.variant("cpu_first", [=] { *y = 5; });
}

void pitched_rows(Setup& at) {
  constexpr size_t kWidth = 20;
  constexpr size_t kPitch = 32;
  constexpr size_t kRows = 8;
  const float* const x = host_input(at, random_floats(kPitch * kRows));
  float* const y = host_output<float>(at, kPitch * kRows);
  at.rows(y, kWidth, kPitch);
  const auto copy = [=](size_t width) {
    for (size_t row = 0; row < kRows; ++row) std::copy_n(x + row * kPitch, width, y + row * kPitch);
  };
  at.variant("cpu_rows", [=] { copy(kWidth); });
  at.variant("cpu_padding_too", [=] { copy(kPitch); });
  at.variant("cpu_wrong_cell", [=] { copy(kWidth), y[3 * kPitch + 19] = 4; });
}

}  // namespace

NamedRaces races_of_outputs() {
  return {{"integer_histogram", {add_histograms<int>}},
          {"float_histogram", {add_histograms<float>}},
          {"any_order", {any_order}},
          {"points_in_any_order", {points_in_any_order}},
          {"declared_fields", {[](Setup& at) { add_structs(at, true); }}},
          {"undeclared_fields", {[](Setup& at) { add_structs(at, false); }}},
          {"cast_structs", {cast_structs}},
          {"known_types", {known_types}},
          {"own_test", {own_test}},
          {"lenient_test", {lenient_test}},
          {"pitched_rows", {pitched_rows}}};
}
