// Changed inputs, stale results and rare slips.
#include <algorithm>
#include <chrono>
#include <cmath>
#include <numeric>
#include <optional>
#include <random>
#include <thread>

#include "races.hpp"

namespace {

void sines(float* y, const float* x, size_t count = kSize) {
  std::transform(x, x + count, y, [](float value) { return std::sin(value); });
}

std::vector<float> drawn_from(uint64_t seed) {
  std::mt19937_64 random(seed);
  std::vector<float> values(kSize);
  for (float& value : values) value = std::uniform_real_distribution<float>(-1, 1)(random);
  return values;
}

/// Computes its sines in its first call only.
auto remembering(float* y, const float* x) {
  return [=, kept = std::vector<float>()]() mutable {
    if (kept.empty()) {
      kept.resize(kSize);
      sines(kept.data(), x);
    }
    std::copy(kept.begin(), kept.end(), y);
  };
}

void changed_input(Setup& at) {
  auto* const x = const_cast<float*>(host_input(at, random_floats(kSize), "keys"));
  float* const median = host_output<float>(at, 1);
  const auto on_a_copy = [=] {
    std::vector<float> copy(x, x + kSize);
    std::sort(copy.begin(), copy.end());
    *median = copy[kSize / 2];
  };
  at.variant("cpu_wrong_sorts_first", [=] {
    std::sort(x, x + kSize);
    *median = x[kSize / 2];
  });
  at.variant("cpu_on_a_copy", on_a_copy);
  at.variant("cpu_wrong_once_while_timed", [=, calls = 0]() mutable {
    on_a_copy();
    if (++calls == 25) x[3] = 0;
  });
  at.variant("cpu_puts_it_back", [=] {
    std::reverse(x, x + kSize);
    on_a_copy();
    std::reverse(x, x + kSize);
  });
  at.variant("cpu_wrong_past_the_end", [=] {
    on_a_copy();
    median[1] = 0;
  });
}

void add_stale_variants(Setup& at, const std::vector<float>& values) {
  const float* const x = host_input(at, values);
  float* const y = host_output<float>(at, kSize);
  float* const stage = at.keep(std::vector<float>(kSize)).data();
  const auto second_stage = [=] { std::copy_n(stage, kSize, y); };
  at.variant("cpu_two_stages", [=] {
    sines(stage, x);
    second_stage();
  });
  at.variant("cpu_wrong_leftovers", [=] {
    sines(stage, x, kSize / 4);
    second_stage();
  });
  at.variant("cpu_wrong_remembers", remembering(y, x));
  at.variant("cpu_wrong_prepared", [=] { sines(y, values.data()); });
  at.variant("cpu_wrong_notices_new_inputs", [=, first = 9.F, kept = values]() mutable {
    for (int again = 0; again < 20 && first != x[0]; ++again) sines(kept.data(), x);
    first = x[0];
    std::copy(kept.begin(), kept.end(), y);
  });
}

void stale_first(Setup& at) {
  const float* const x = host_input(at, random_floats(kSize));
  float* const y = host_output<float>(at, kSize);
  at.variant("cpu_wrong_remembers", remembering(y, x));
  at.variant("cpu_plain", [=] { sines(y, x); });
}

void reference_with_a_copy(Setup& at) {
  const std::vector<float> values = random_floats(kSize);
  const float* const x = host_input(at, values);
  float* const y = host_output<float>(at, kSize);
  at.reference([=] { sines(y, values.data()); });
  at.variant("cpu_wrong_prepared", [=] { sines(y, values.data()); });
  at.variant("cpu_plain", [=] { sines(y, x); });
}

void weights(Setup& at) {
  const std::vector<float> values = random_floats(kSize, 2);
  const float* const w = at.on_host(at.constant(values, "w"));
  const float* const x = host_input(at, random_floats(kSize));
  float* const y = host_output<float>(at, kSize);
  float* const prepared = at.keep(std::vector<float>(kSize)).data();
  sines(prepared, values.data());
  at.variant("cpu_plain", [=] {
    for (size_t i = 0; i < kSize; ++i) y[i] = std::sin(w[i]) * x[i];
  });
  at.variant("cpu_prepared", [=] { std::transform(x, x + kSize, prepared, y, std::multiplies()); });
  at.variant("cpu_wrong_keeps_x", [=, own = std::vector(x, x + kSize)] {
    std::transform(own.begin(), own.end(), prepared, y, std::multiplies());
  });
}

/// One layout is sorted, and the variants also capture a number that is derived from the data.
void add_layouts(Setup& at, std::vector<float> values) {
  struct Particle {
    float mass;
    int id;
  };
  std::sort(values.begin(), values.end());
  std::vector<Particle> particles;
  particles.reserve(values.size());
  for (const float value : values) particles.push_back({value, 7});
  const float* const masses = host_input(at, values);
  const Particle* const structs = host_input(at, particles, "particles");
  int* const below = host_output<int>(at, 1);
  const float limit = values[kSize / 2] + 0.25F;
  at.variant("cpu_searches",
             [=] { *below = std::lower_bound(masses, masses + kSize, limit) - masses; });
  at.variant("cpu_counts", [=] {
    *below =
        std::count_if(structs, structs + kSize, [=](Particle each) { return each.mass < limit; });
  });
}

/// No seed changes these, and the first variant may be the one that remembers.
template <bool RemembersFirst>
void stale_integers(Setup& at) {
  std::vector<int> keys(kSize);
  for (size_t i = 0; i < kSize; ++i) keys[i] = static_cast<int>(i * i % 101);
  const int* const x = host_input(at, keys);
  int* const y = host_output<int>(at, 1);
  const auto plain = [=] { *y = std::accumulate(x, x + kSize, 0); };
  if (!RemembersFirst) at.variant("cpu_plain", plain);
  at.variant("cpu_wrong_keeps", [=, kept = std::optional<int>()]() mutable {
    *y = kept ? *kept : kept.emplace(std::accumulate(x, x + kSize, 0));
  });
  at.variant("cpu_wrong_remembers", [=] {
    static const int kept = std::accumulate(x, x + kSize, 0);
    *y = kept;
  });
  at.variant("cpu_wrong_prepared", [=, sum = std::accumulate(x, x + kSize, 0)] { *y = sum; });
  if (RemembersFirst) at.variant("cpu_plain", plain);
}

/// Right code that takes its input for a permutation, and so does not survive a change to it.
void permutation(Setup& at) {
  std::vector<int> order(kSize);
  std::iota(order.rbegin(), order.rend(), 0);
  const int* const x = host_input(at, order);
  int* const y = host_output<int>(at, kSize);
  at.variant("cpu_inverts", [=] {
    std::fill_n(y, kSize, -1);
    for (size_t i = 0; i < kSize; ++i) {
      if (std::exchange(y[x[i]], static_cast<int>(i)) != -1) std::abort();
    }
  });
}

void undeclared_input(Setup& at) {
  constexpr size_t kMany = 1'000'000;
  const float* const x = at.keep(random_floats(kMany)).data();
  float* const y = host_output<float>(at, 1);
  const auto sum = [=] {
    return std::accumulate(x, x + kMany, 0.F, [](float a, float b) { return a + std::sin(b); });
  };
  at.variant("cpu_plain", [=] { *y = sum(); });
  at.variant("cpu_remembers", [=, kept = std::optional<float>()]() mutable {
    *y = kept ? *kept : kept.emplace(sum());
  });
}

void fixed_integers(Setup& at) {
  const int* const x = host_input(at, std::vector{1, 2, 3});
  int* const y = host_output<int>(at, 1);
  at.variant("cpu_sum", [=] { *y = std::accumulate(x, x + 3, 0); });
}

/// Its 256 runs take several deadlines.
void slow_job(Setup& at) {
  const float* const x = host_input(at, random_floats(1));
  float* const y = host_output<float>(at, 1);
  at.variant("cpu_slow", [=] {
    std::this_thread::sleep_for(std::chrono::milliseconds(8));
    *y = *x;
  });
}

/// A slip in one run of 50 escapes 228 checked runs once in 100 times. Slips that were drawn at
/// random would fail this test now and then, so each variant slips once in every 228 calls.
void rare_slips(Setup& at) {
  constexpr int kPeriod = 228;
  const float* const x = host_input(at, random_floats(kSize));
  float* const y = host_output<float>(at, kSize);
  at.variant("cpu_plain", [=] { sines(y, x); });
  for (int number = 0; number < kPeriod; ++number) {
    at.variant("cpu_slips_" + std::to_string(number), [=, calls = number]() mutable {
      sines(y, x);
      if (++calls % kPeriod == 0) y[7] = -5;
    });
  }
}

}  // namespace

NamedRaces races_of_inputs() {
  return {
      {"changed_input", {changed_input}},
      {"stale", {[](Setup& at) { add_stale_variants(at, random_floats(kSize)); }}},
      {"stale_with_own_generator",
       {[](Setup& at) { add_stale_variants(at, drawn_from(at.seed())); }}},
      {"stale_with_fixed_generator", {[](Setup& at) { add_stale_variants(at, drawn_from(42)); }}},
      {"stale_first", {stale_first}},
      {"reference_with_a_copy", {reference_with_a_copy}},
      {"weights", {weights}},
      {"layouts", {[](Setup& at) { add_layouts(at, random_floats(kSize)); }}},
      {"layouts_with_fixed_generator", {[](Setup& at) { add_layouts(at, drawn_from(42)); }}},
      {"stale_integers", {stale_integers<false>}},
      {"stale_integers_first", {stale_integers<true>}},
      {"permutation", {permutation}},
      {"undeclared_input", {undeclared_input}},
      {"fixed_integers", {fixed_integers}},
      {"slow_job", {slow_job}},
      {"rare_slips", {rare_slips}}};
}
