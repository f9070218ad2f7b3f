#include <stratbench/bench/harness/errors.hpp>
#include <stratbench/bench/race/ladder.hpp>
#include <stratbench/bench/race/setup.hpp>

#include <cmath>

namespace stratbench {

using bench::BadInput;
using bench::text;

const std::string& Setup::choice(const std::string& axis) const {
  const auto found = declared_.point.values.find(axis);
  if (found != declared_.point.values.end()) return found->second;
  throw BadInput(text("there is no axis '", axis, "'; declare it with race.axis"));
}

double Setup::number(const std::string& axis) const {
  const std::string& value = choice(axis);
  try {
    return declared_.point.number(axis);
  } catch (const BadInput&) {
    throw BadInput(text("the axis ", axis, " is ", value, " here; read it with at.choice"));
  }
}

size_t Setup::count(const std::string& axis) const {
  const double value = number(axis);
  if (value >= 0 && value == std::floor(value)) return static_cast<size_t>(value);
  throw BadInput(text("the axis ", axis, " is ", value, " here; read it with at.number"));
}

void Setup::tolerance(const void* output, double relative, double absolute) {
  const bench::Array& array = find(output);
  if (array.description().role != Role::output || !(relative >= 0) || !(absolute >= 0) ||
      !std::isfinite(relative + absolute)) {
    throw BadInput("at.tolerance takes an output, and two finite numbers that are not negative");
  }
  declared_.tolerances[&array] = {relative, absolute};
}

Variant& Setup::add(const std::string& name, const Settings& settings, bool on_cpu,
                    std::function<void(cudaStream_t, int)> call) {
  if (on_cpu != Info{name.c_str(), ""}.on_cpu()) {
    throw BadInput(text("the variant ", name,
                        on_cpu ? " must take a cudaStream_t and launch on it; if it runs on the "
                                 "CPU, start its name with cpu_"
                               : " takes a stream, so its name must not start with cpu_"));
  }
  Variant& variant = declared_.variants.emplace_back();
  variant.name = name;
  variant.description = on_cpu ? "Your code, on the CPU" : "Your code, queued on a stream";
  variant.settings = settings;
  variant.call = std::move(call);
  variant.on_cpu = variant.is_rival = on_cpu;
  variant.also_as_graph = !on_cpu;
  return variant;
}

void Setup::add_loop(void* done, size_t flag_bytes, const Variant::Enqueue& step,
                     size_t most_steps) {
  declared_.has_loop = true;
  bench::Array& flag = declared_.arrays.emplace_back(
      bench::Array::Description{Role::scratch, "the flag", flag_bytes, 1,
                                bench::Element::of<uint8_t>(), nullptr, done},
      declared_.has_gpu);
  flag.start_from(0);
  for (Variant& rung : bench::ladder({done, flag_bytes, most_steps}, step)) {
    declared_.variants.push_back(std::move(rung));
  }
}

bench::Array& Setup::find(const void* pointer) {
  for (bench::Array& array : declared_.arrays) {
    if (array.pointer() == pointer) return array;
  }
  throw BadInput(
      "at.on_host and at.tolerance take the very pointer that input, output or scratch returned");
}

}  // namespace stratbench
