#include <stratbench/bench/harness/command/numbers.hpp>
#include <stratbench/bench/harness/errors.hpp>
#include <stratbench/bench/harness/output/describe.hpp>
#include <stratbench/bench/harness/output/sources.hpp>

#include <array>
#include <charconv>
#include <filesystem>

namespace stratbench::bench {
namespace {

Json flag_names(unsigned flags, const std::map<unsigned, const char*>& names) {
  Json listed = Json::array();
  for (const auto& [flag, name] : names) {
    if ((flags & flag) != 0) listed.push_back(name);
  }
  return listed;
}

Json value_of(const Axis& axis, const std::string& value) {
  return axis.is_numeric() ? Json::parse(value) : Json(value);
}

Json describe(const Axis& axis) {
  Json choices = Json::array();
  for (const std::string& choice : axis.choices) choices.push_back(value_of(axis, choice));
  Json json = {
      {"name", axis.name},
      {"help", axis.help},
      {"kind", std::array{"count", "real", "choice", "label"}.at(static_cast<size_t>(axis.kind))},
      {"use", std::array{"always", "optional", "solve_only"}.at(static_cast<size_t>(axis.use))},
      {"unit", axis.unit},
      {"default", value_of(axis, axis.preset)},
      {"least", axis.least},
      {"most", axis.most},
      {"choices", choices}};
  if (axis.is_additive) json["additive"] = true;
  if (axis.multiple > 1) json["multiple"] = axis.multiple;
  return json;
}

bool is_ours(const std::string& file) { return file.rfind("stratbench/", 0) == 0; }

/// The file named as the strategy, or else the one that declares its name.
std::string file_of(const Info& strategy, const Sources& sources) {
  std::string declaring;
  for (const auto& [path, contents] : sources.files) {
    if (std::filesystem::path(path).stem() == strategy.name) return path;
    if (contents.find(text('"', strategy.name, "\",")) != std::string::npos) declaring = path;
  }
  // The rows that a race adds by itself, such as its graphs, are named nowhere in its file.
  for (const auto& [path, contents] : sources.files) {
    if (declaring.empty() && contents.find("<stratbench/race.cuh>") != std::string::npos)
      return path;
  }
  return declaring;
}

Json describe(const Info& strategy, const std::string& file) {
  const Knob& knob = strategy.knob;
  return {
      {"name", strategy.name},
      {"description", strategy.description},
      {"needs",
       flag_names(strategy.needs, {{needs::cooperative_launch, "cooperative launch"},
                                   {needs::conditional_graphs, "conditional graph nodes"},
                                   {needs::clusters, "thread block clusters"},
                                   {needs::dependent_launch, "programmatic dependent launch"},
                                   {needs::async_copy, "asynchronous copies to shared memory"},
                                   {needs::fp64_tensor_cores, "FP64 matrix instructions"},
                                   {needs::batched_copies, "CUDA 12.8"},
                                   {needs::managed_memory, "managed memory"},
                                   {needs::host_registration, "cudaHostRegister"},
                                   {needs::memory_pools, "memory pools"},
                                   {needs::dynamic_parallelism, "relocatable device code"},
                                   {needs::warp_reduce, "warp reduction instructions"}})},
      {"architecture", strategy.on_cpu() ? 0 : least_architecture(strategy.needs)},
      {"gives_up", flag_names(strategy.gives_up, {{gives_up::order, "order"},
                                                  {gives_up::dense_output, "dense_output"},
                                                  {gives_up::own_buffer, "own_buffer"},
                                                  {gives_up::idle_core, "idle_core"},
                                                  {gives_up::exact_sequence, "exact_sequence"}})},
      {"rival", strategy.is_rival},
      {"problem_needs", strategy.problem_needs},
      {"knob", knob.name == nullptr
                   ? Json()
                   : Json{{"name", knob.name}, {"default", knob.preset}, {"range", knob.range()}}},
      {"file", file}};
}

}  // namespace

Json describe(const Study& study, bool includes_users_source) {
  const Sources& sources = measured_sources();
  Json json = {{"name", study.name},
               {"question", study.question},
               {"topic", study.placing.topic},
               {"rank", study.placing.rank},
               {"baseline", study.baseline},
               {"unit", study.unit},
               {"takes_input", static_cast<bool>(study.read_input)},
               {"axes", Json::array()},
               {"figures", Json::array()},
               {"strategies", Json::array()},
               {"sources", Json::object()}};
  for (const Axis& axis : study.axes) json["axes"].push_back(describe(axis));
  for (const Figure& figure : study.figures) {
    json["figures"].push_back({{"kind", figure.kind},
                               {"x", figure.x},
                               {"y", figure.y},
                               {"strategy", figure.strategy},
                               {"names", figure.names}});
  }
  for (const Info& strategy : study.strategies) {
    std::string file = file_of(strategy, sources);
    if (study.users_code && study.users_code->files.count(strategy.name) != 0)
      file = study.users_code->files.at(strategy.name);
    json["strategies"].push_back(describe(strategy, file));
    if (study.users_code && study.users_code->graphs.count(strategy.name) != 0) {
      json["strategies"].back()["graph_of"] = study.users_code->graphs.at(strategy.name);
    }
    if (is_ours(file) && sources.files.count(file) != 0)
      json["sources"][file] = sources.files.at(file);
  }
  // People attach results to public pull requests.
  for (const auto& [file, contents] : sources.files) {
    if (includes_users_source && !is_ours(file)) json["sources"][file] = contents;
  }
  return json;
}

Json describe(const Machine& machine) {
  Json json = {{"gpu", machine.gpu ? machine.gpu->name : "none"},
               {"driver", machine.driver},
               {"toolkit", machine.toolkit},
               {"link", machine.gpu ? machine.gpu->link : "none"},
               {"cpu", machine.cpu},
               {"num_cpus", machine.cores}};
  if (machine.gpu) {
    json["architecture"] = machine.gpu->architecture;
    json["multiprocessors"] = machine.gpu->multiprocessors;
    json["memory_bytes"] = machine.gpu->memory_bytes;
    json["l2_bytes"] = machine.gpu->l2_bytes;
    json["peak_clock_mhz"] = machine.gpu->peak_clock_mhz;
    json["host_native_atomics"] = machine.gpu->host_native_atomics;
    if (const unsigned others = machine.gpu->other_processes; others > 0) {
      json["other_users"] = text(others, others == 1 ? " task" : " tasks");
    }
    if (const std::string& reasons = machine.gpu->throttle_reasons; !reasons.empty()) {
      json["throttle_reasons"] = reasons;
    }
  }
  return json;
}

Json describe(const Ceilings& ceilings) {
  return {{"launch_us", rounded(1e6 * ceilings.launch_seconds)},
          {"device_gb_per_s", rounded(1e-9 * ceilings.device_bytes)},
          {"to_host_gb_per_s", rounded(1e-9 * ceilings.bytes_to_host)},
          {"to_device_gb_per_s", rounded(1e-9 * ceilings.bytes_to_device)},
          {"double_gflop_per_s", rounded(1e-9 * ceilings.double_flops)},
          {"float_gflop_per_s", rounded(1e-9 * ceilings.float_flops)}};
}

Json describe(const Study& study, const Point& point) {
  Json axes = Json::object();
  for (const Axis& axis : study.axes) {
    if (axis.use == Axis::Use::solve_only) continue;
    axes[axis.name] = value_of(axis, point.values.at(axis.name));
  }
  Json json = {{"label", point.label}, {"axes", axes}};
  if (point.measured) json["odd_size"] = true;
  return json;
}

std::string one_line(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

double rounded(double number) {
  std::array<char, 32> digits{};
  const char* end =
      std::to_chars(digits.begin(), digits.end(), number, std::chars_format::general, 6).ptr;
  std::from_chars(digits.data(), end, number);
  return number;
}

}  // namespace stratbench::bench
