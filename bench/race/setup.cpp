#include <stratbench/bench/harness/errors.hpp>
#include <stratbench/bench/race/ladder.hpp>
#include <stratbench/bench/race/setup.hpp>

#include <cmath>

namespace stratbench {

namespace checking = bench::checking;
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
  declared_.counted.insert(axis);
  if (value >= 0 && value == std::floor(value)) return static_cast<size_t>(value);
  throw BadInput(text("the axis ", axis, " is ", value, " here; read it with at.number"));
}

void Setup::tolerance(const void* output, double relative, double absolute) {
  if (!(relative >= 0) || !(absolute >= 0) || !std::isfinite(relative + absolute)) {
    throw BadInput("at.tolerance takes an output, and two finite numbers that are not negative");
  }
  output_of(output).limit = {relative, absolute};
}

void Setup::rows(const void* output, size_t width, size_t pitch) {
  checking::Output& found = output_of(output);
  if (width == 0 || width > pitch ||
      pitch > 2 * found.arrays.front()->description().count + width || found.count) {
    throw BadInput(text("at.rows takes the width and the pitch of ", found.name,
                        " in elements, not bytes, and no count"));
  }
  found.width = width;
  found.pitch = pitch;
}

void Setup::add_count(const void* output, const void* count, const checking::Number& number) {
  checking::Output& found = output_of(output);
  found.is_in_any_order = true;
  for (checking::Array& array : declared_.arrays) {
    const std::optional<size_t> offset = array.offset_of(count);
    if (offset && !array.is_read_only() && found.pitch == 0)
      found.count = {&array, *offset, number};
  }
  if (found.count) return;
  throw BadInput(text("the count of ", found.name,
                      " must lie in an output or in scratch, and cannot go with at.rows"));
}

void Setup::set_fields(const void* array, const checking::Fields& fields, int last_member) {
  checking::Array& found = find(array);
  if (fields.empty()) {
    throw BadInput(text("at.fields: field ", last_member, " of ", found.name(),
                        " is no number, vector type or array of those"));
  }
  found.set_fields(fields);
}

void* Setup::add_array(checking::Array::Description description) {
  return declared_.add(std::move(description))
      .on(declared_.has_gpu ? bench::Side::device : bench::Side::host);
}

Variant& Setup::add(const std::string& name, const Settings& settings, bool takes_stream,
                    std::function<void(cudaStream_t, int)> call) {
  const bool on_cpu = Info{name.c_str(), ""}.on_cpu();
  if (on_cpu && takes_stream) {
    throw BadInput(
        text("the variant ", name, " takes a stream, so its name must not start with cpu_"));
  }
  Variant& variant = declared_.variants.emplace_back();
  variant.name = variant.code = name;
  variant.description = on_cpu         ? "Your code, on the CPU"
                        : takes_stream ? "Your code, queued on a stream"
                                       : "Your code, as it is";
  if (!on_cpu && !takes_stream) {
    variant.advice =
        "; code that copies its results back needs .answers_on_host(), and code for the CPU a name "
        "that starts with cpu_";
  }
  variant.settings = settings;
  variant.call = std::move(call);
  variant.takes_stream = takes_stream;
  variant.on_cpu = variant.is_rival = variant.writes_on_host = on_cpu;
  variant.also_as_graph = !on_cpu;
  return variant;
}

void Setup::loop(const std::string& name, const step_loop::End& end, const Variant::Enqueue& step) {
  declared_.is_loop |= end.rule != step_loop::End::Rule::count;
  const std::vector<Variant> rungs = bench::ladder(name, end, step);
  for (const Variant& other : declared_.variants) {
    if (other.code != rungs.front().code) continue;
    throw BadInput("give each loop a name of its own, as in at.loop(\"fused\", done, step)");
  }
  declared_.variants.insert(declared_.variants.end(), rungs.begin(), rungs.end());
}

const bench::Input& Setup::given_input() const {
  if (declared_.point.input) return *declared_.point.input;
  throw BadInput("this race reads a file: give it --input FILE, and declare race.takes_input()");
}

checking::Array& Setup::find(const void* pointer) {
  for (checking::Array& array : declared_.arrays) {
    if (array.offset_of(pointer) == 0) return array;
  }
  throw BadInput(
      "at.on_host, at.tolerance and their like take the very pointer that input, output or scratch "
      "returned");
}

checking::Output& Setup::output_of(const void* pointer) {
  const checking::Array& array = find(pointer);
  for (checking::Output& output : declared_.outputs) {
    if (output.arrays.front() == &array) return output;
  }
  throw BadInput(
      text(array.name(), " is no output, so there is nothing to say of how it is compared"));
}

}  // namespace stratbench
