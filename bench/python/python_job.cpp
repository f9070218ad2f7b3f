#include <stratbench/bench/harness/errors.hpp>
#include <stratbench/bench/python/python_job.hpp>
#include <stratbench/bench/python/python_variant.hpp>
#include <stratbench/core/stream.hpp>

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>

#include <complex>
#include <iomanip>

namespace stratbench::bench {
namespace {

using checking::Array;

struct Type {
  size_t bytes;
  checking::Fields fields;
};

template <class T>
Type type_of() {
  return {sizeof(T), checking::fields_of<T>()};
}

/// `width` numbers of that type, side by side.
Type type_named(const std::string& name, size_t width) {
  static const std::map<std::string, Type> types = {
      {"bool", type_of<bool>()},
      {"int8", type_of<int8_t>()},
      {"int16", type_of<int16_t>()},
      {"int32", type_of<int32_t>()},
      {"int64", type_of<int64_t>()},
      {"uint8", type_of<uint8_t>()},
      {"uint16", type_of<uint16_t>()},
      {"uint32", type_of<uint32_t>()},
      {"uint64", type_of<uint64_t>()},
      {"float8_e4m3fn", type_of<__nv_fp8_e4m3>()},
      {"float8_e5m2", type_of<__nv_fp8_e5m2>()},
      {"float16", type_of<__half>()},
      {"bfloat16", type_of<__nv_bfloat16>()},
      {"float32", type_of<float>()},
      {"float64", type_of<double>()},
      {"complex64", type_of<std::complex<float>>()},
      {"complex128", type_of<std::complex<double>>()}};
  const auto known = types.find(name);
  if (known == types.end()) throw BadInput(text("an array of ", name, " cannot be checked"));
  const Type& one = known->second;
  if (width == 1) return one;
  Type row{width * one.bytes, {}};
  for (size_t column = 0; column < width; ++column) {
    for (checking::Field field : one.fields) {
      field.offset += column * one.bytes;
      if (field.other_part) *field.other_part += column * one.bytes;
      field.name = text(", column ", column, field.name, ",");
      row.fields.push_back(field);
    }
  }
  return row;
}

void expect_on_this_gpu(const void* pointer, const std::string& name) {
  cudaPointerAttributes attributes{};
  int device = 0;
  STRATBENCH_CHECK(cudaPointerGetAttributes(&attributes, pointer));
  STRATBENCH_CHECK(cudaGetDevice(&device));
  if (attributes.device == device) return;
  throw BadInput(text(name, " is on GPU ", attributes.device, ", but the clock waits only for GPU ",
                      device, "; choose one with --device or CUDA_VISIBLE_DEVICES"));
}

}  // namespace

void PythonJob::declare(const Interpreter& python, Setup& at, FreshOutputs& fresh_outputs) {
  at.declared_.kept.push_back(std::make_shared<PythonJob>(python, at, fresh_outputs));
}

PythonJob::PythonJob(const Interpreter& python, Setup& at, FreshOutputs& fresh_outputs)
    : python_(python), declared_(at.declared_), fresh_outputs_(fresh_outputs) {
  const bool has_gpu = declared_.has_gpu;
  const Json job = python_.ask(
      "set_up",
      {{"values", declared_.point.values}, {"seed", declared_.seed}, {"has_gpu", has_gpu}});
  address_ = {{"job", job.at("job")}};
  const bool answers_on_host = job.at("answers_on_host");
  for (const Json& array : job.at("arrays")) add_array(array);
  for (const Json& variant : job.at("variants")) add_variant(variant, answers_on_host, at);
  if (const uintptr_t reference = job.at("reference")) {
    declared_.side_of_reference = answers_on_host || !has_gpu ? Side::host : Side::device;
    at.reference([this, reference, has_gpu] {
      python_.call(reference, 0, has_gpu);
      if (has_gpu) STRATBENCH_CHECK(cudaDeviceSynchronize());
    });
  }
  at.bytes(job.at("bytes"));
  at.flops(job.at("flops").at(0), job.at("flops").at(1));
  declared_.allows_unchecked = job.at("allows_unchecked");
  declared_.call_that_allows_unchecked = "at.allow_unchecked()";
  declared_.how_to_limit_sizes =
      "wrap the axis's values in stratbench.only_these or stratbench.multiples_of";
  declared_.complete = [this] { complete(); };
  declared_.line_that_allows = [this](const checking::Output& output,
                                      const checking::ErrorLimit& limit) {
    return text(std::setprecision(3), "at.tolerance(", limit.relative, ", ", limit.absolute,
                selectors_.at(output.arrays.front()), ")");
  };
}

// NOLINTNEXTLINE(bugprone-exception-escape): dropping a job raises nothing.
PythonJob::~PythonJob() { python_.ask("release", address_); }

void PythonJob::add_array(const Json& array) {
  static const std::map<std::string, Array::Role> roles = {{"input", Array::Role::input},
                                                           {"constant", Array::Role::constant},
                                                           {"output", Array::Role::output},
                                                           {"scratch", Array::Role::scratch}};
  const Type type = type_named(array.at("type"), array.value("width", size_t{1}));
  Array::Description described{roles.at(array.at("role")), array.at("name"), array.at("count"),
                               type.bytes, type.fields};
  described.users_own = as_pointer<void*>(array.value("on_device", uintptr_t{0}));
  described.users_own_on_host = as_pointer<void*>(array.value("on_host", uintptr_t{0}));
  described.is_collected = array.value("is_returned", false);
  if (described.users_own != nullptr) {
    expect_on_this_gpu(described.users_own, described.name);
  } else if (!described.is_collected) {
    described.values = described.users_own_on_host;
  }
  declared_.add(described);
}

void PythonJob::add_variant(const Json& given, bool answers_on_host, Setup& at) {
  const uintptr_t call = given.at("call");
  const bool has_gpu = declared_.has_gpu;
  Variant& variant = at.add(given.at("name"), {given.at("knob"), given.at("settings")}, false,
                            [this, call, has_gpu](cudaStream_t /*stream*/, int setting) {
                              python_.call(call, setting, has_gpu);
                            });
  variant.advice.clear();
  variant.why_skipped = given.at("why_skipped");
  variant.is_rival |= given.at("is_rival").get<bool>();
  variant.also_as_graph &= given.at("also_as_graph").get<bool>();
  variant.writes_on_host |= answers_on_host;
  Json address = address_;
  address["name"] = variant.name;
  variant.own_runtime =
      std::make_shared<PythonVariant>(python_, address, call, has_gpu && !variant.on_cpu);
}

void PythonJob::add_rule(const Json& rule) {
  const Array* const array = &declared_.arrays.at(rule.at("array"));
  checking::Output& output =
      *std::find_if(declared_.outputs.begin(), declared_.outputs.end(),
                    [&](const checking::Output& each) { return each.arrays.front() == array; });
  selectors_[array] = rule.at("selector");
  if (const Json& limit = rule.at("tolerance"); !limit.is_null())
    output.limit = {limit[0], limit[1]};
  output.is_in_any_order = rule.at("any_order");
  if (const Json& count = rule.at("count"); !count.is_null()) {
    output.count = {&declared_.arrays.at(count), 0, checking::fields_of<int64_t>()[0].number};
  }
  if (!rule.at("has_test")) return;
  output.test = [this, place = array->place()](const void* found) {
    Json arguments = address_;
    arguments.update({{"array", place}, {"found", reinterpret_cast<uintptr_t>(found)}});
    return python_.ask("test", arguments).get<bool>();
  };
}

/// Whatever it does to the inputs is undone. Its own case will be blamed for that.
void PythonJob::run(const checking::Source& source, const std::set<size_t>& zeroed) const {
  std::vector<std::shared_ptr<const checking::Contents>> starts;
  for (Array& array : declared_.arrays) {
    starts.push_back(array.start());
    if (zeroed.count(array.place()) != 0) {
      array.start_from(std::make_shared<checking::Contents>(
          checking::copy_of(nullptr, array.bytes(), Side::host)));
    }
    if (array.is_on(source.side)) array.restore(source.side);
  }
  std::exception_ptr failure;
  try {
    source.run();
  } catch (const std::exception&) {
    failure = std::current_exception();
  }
  for (Array& array : declared_.arrays) {
    array.start_from(starts[array.place()]);
    for (const Side side : {Side::host, Side::device}) {
      if (array.is_read_only() && array.is_on(side)) array.restore(side);
    }
  }
  if (declared_.has_gpu) STRATBENCH_CHECK(cudaDeviceSynchronize());
  if (failure) std::rethrow_exception(failure);
}

/// An output from `empty` holds whatever was there, which must not pass for values of the job's.
std::set<size_t> PythonJob::outputs_that_need_no_values(const checking::Source& source) const {
  const auto read = [&](const checking::Output& output) {
    Array& array = *output.arrays.front();
    return checking::copy_of(array.on(source.side), array.bytes(), source.side);
  };
  std::map<size_t, checking::Elements> answers;
  std::set<size_t> fresh;
  for (const checking::Output& output : declared_.outputs) {
    answers[output.arrays.front()->place()] = read(output);
    fresh.insert(output.arrays.front()->place());
  }
  if (fresh.empty()) return fresh;
  try {
    run(source, fresh);
  } catch (const std::exception&) {
    return {};
  }
  for (const checking::Output& output : declared_.outputs) {
    const size_t place = output.arrays.front()->place();
    if (*read(output) != *answers[place]) fresh.erase(place);
  }
  return fresh;
}

/// Only a run shows what the variants return. One is enough for all the seeds of a point.
void PythonJob::complete() {
  const std::string& point = declared_.point.label;
  for (const checking::Source& source : declared_.sources) {
    if (fresh_outputs_.count(point) != 0) break;
    if (source.is_reference) continue;
    try {
      run(source, {});
      python_.ask("learn_answer", address_);
      fresh_outputs_[point] = outputs_that_need_no_values(source);
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): its own case will say why.
    }
  }
  if (const auto fresh = fresh_outputs_.find(point); fresh != fresh_outputs_.end()) {
    for (const size_t place : fresh->second) declared_.arrays.at(place).forget_values();
  }
  const Json outputs = python_.ask("outputs", address_);
  for (const Json& array : outputs.at("arrays")) add_array(array);
  for (const Json& rule : outputs.at("rules")) add_rule(rule);
  declared_.collect = [this](Side side) { collect(side); };
}

void PythonJob::collect(Side side) const {
  for (const Json& part : python_.ask("collect", address_)) {
    Array& array = declared_.arrays.at(part.at("array"));
    const size_t bytes = part.at("bytes");
    const auto* const from = as_pointer<const char*>(part.at("from"));
    char* const to = array.on(side);
    if (side == Side::host && !part.at("is_on_device")) {
      std::copy_n(from, bytes, to);
    } else if (bytes > 0) {
      STRATBENCH_CHECK(cudaMemcpy(to, from, bytes, cudaMemcpyDefault));
    }
    // What an earlier answer has left beyond a shorter one would change its fingerprint.
    if (side == Side::host) {
      std::fill(to + bytes, to + array.bytes(), 0);
    } else if (bytes < array.bytes()) {
      STRATBENCH_CHECK(cudaMemset(to + bytes, 0, array.bytes() - bytes));
    }
  }
  if (side == Side::device) wait(cudaStreamLegacy);
}

}  // namespace stratbench::bench
