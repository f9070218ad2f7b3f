#include <stratbench/bench/harness/clock/stopwatch.hpp>
#include <stratbench/bench/harness/errors.hpp>
#include <stratbench/bench/harness/output/result_file.hpp>
#include <stratbench/bench/harness/output/sources.hpp>

#include <cerrno>
#include <cmath>
#include <cstdint>
#include <ctime>
#include <filesystem>
#include <fstream>
#include <iomanip>
#include <system_error>

namespace stratbench::bench {
namespace {

constexpr int kSchema = 1;

std::string utc_now() {
  const std::time_t now = std::time(nullptr);
  std::tm utc{};
  return text(std::put_time(gmtime_r(&now, &utc), "%FT%TZ"));
}

std::string digest(const std::string& contents) {
  return text(std::hex, std::hash<std::string>{}(contents));
}

std::string plan_digest(const std::vector<PointPlan>& plans) {
  std::string names;
  for (const PointPlan& plan : plans) {
    for (const Case& each : plan.cases) names += each.name;
  }
  return digest(names);
}

Json row_head(const std::string& name, size_t repetition) {
  return {{"name", name},
          {"run_name", name},
          {"run_type", "iteration"},
          {"repetition_index", repetition}};
}

void add_line(std::string& lines, const Json& element) {
  lines += (lines.empty() ? "\n" : ",\n") + one_line(element);
}

}  // namespace

ResultFile::ResultFile(const Harness& harness, const std::vector<PointPlan>& plans)
    : harness_(harness),
      study_(one_line(describe(harness.study, harness.options.includes_source))) {
  context_ = {{"stratbench_schema", kSchema}, {"date", utc_now()}};
  const Json machine = describe(harness.machine);
  context_.update(machine);
  const std::string hash = measured_sources().hash;
  // A program that was built by its own Makefile has no list of its sources.
  context_["source_hash"] =
      hash.empty() ? digest(text(std::ifstream("/proc/self/exe").rdbuf())) : hash;
  context_["plan_hash"] = plan_digest(plans);
  const Input* input = plans.front().point.input.get();
  context_["input"] = input != nullptr ? std::filesystem::path(input->path).filename() : "";
  context_["input_hash"] = input != nullptr ? digest(input->contents) : "";
  context_["all_settings"] = tries_all_settings(harness.study, harness.options);
  context_["cold"] = harness.options.cold;
  if (harness.machine.gpu) context_["cpu_clock_step_us"] = rounded(1e6 * cpu_clock_step_seconds());
  context_["complete"] = false;
  context_["out_of_budget"] = false;
  for (const auto& [key, value] : harness.options.context) {
    const bool describes_run = key == "date" || (machine.contains(key) && machine[key].is_string());
    if ((context_.contains(key) && !describes_run) || key == "ceilings") {
      throw BadInput(text("--benchmark_context: the key ", key, " is set by stratbench itself"));
    }
    context_[key] = value;
  }
  if (harness.options.resume && std::filesystem::exists(harness.options.out)) resume();
}

void ResultFile::resume() {
  const std::string& path = harness_.options.out;
  try {
    const Json saved = Json::parse(std::ifstream(path));
    const std::map<const char*, const char*> must_match = {
        {"stratbench_schema", "format"}, {"gpu", "GPU"},          {"source_hash", "code"},
        {"plan_hash", "list of cases"},  {"input_hash", "input"}, {"cold", "--cold"}};
    for (const auto& [key, what] : must_match) {
      if (saved.at("context").value(key, Json(false)) == context_[key]) continue;
      throw BadInput(text(path, ": cannot resume, as its ", what, " differs from this run's"));
    }
    Json context = saved.at("context");
    for (const auto& [key, value] : context_.items()) context.emplace(key, Json(value));
    context_ = context;
    for (const Json& label : context.value("odd_sizes", Json::array()))
      labels_.insert(label.get<std::string>());
    for (const Json& point : saved.at("points")) {
      labels_.insert(point.at("label").get<std::string>());
      add_line(points_, point);
    }
    for (const Json& row : saved.at("benchmarks")) add_row(row);
  } catch (const Json::exception& error) {
    throw BadInput(text(path, ": cannot resume: ", error.what()));
  }
}

void ResultFile::set_ceilings(const std::optional<Ceilings>& ceilings) {
  ceilings_ = ceilings;
  if (ceilings) context_["ceilings"] = describe(*ceilings);
}

void ResultFile::add(const PointPlan& plan, const PointResult& result) {
  const Options& options = harness_.options;
  context_["complete"] = context_["out_of_budget"] = false;
  labels_.insert(plan.point.label);
  if (plan.point.measured) context_["odd_sizes"].push_back(plan.point.label);
  if (plan.point.measured && result.outcomes.empty()) return;
  Json entry = describe(harness_.study, plan.point);
  if (!plan.narrows.empty()) entry["narrows"] = plan.narrows;
  const auto& gpu = harness_.machine.gpu;
  if (result.work) {
    entry["units"] = result.work->units;
    const double flops = result.work->float_flops + result.work->double_flops;
    if (result.work->device_bytes > 0) entry["device_bytes"] = rounded(result.work->device_bytes);
    const double link_bytes = result.work->bytes_to_host + result.work->bytes_to_device;
    if (link_bytes > 0) entry["link_bytes"] = rounded(link_bytes);
    if (flops > 0) entry["flops"] = rounded(flops);
    if (result.work->includes_reading_output) entry["includes_reading_output"] = true;
  }
  if (result.work && gpu) {
    const bool fits = result.work->resident_bytes <= static_cast<double>(gpu->l2_bytes);
    entry["fits_l2"] = fits;
    const Work& work = *result.work;
    const double stated = work.device_bytes + work.bytes_to_host + work.bytes_to_device +
                          work.float_flops + work.double_flops;
    if (!fits && ceilings_ && stated > 0) {
      entry["floor_us"] = rounded(1e6 * ceilings_->floor_seconds(*result.work));
    }
  }
  if (result.clock_mhz && gpu) {
    entry["sm_clock_mhz"] = std::round(*result.clock_mhz);
    entry["throttled"] = is_throttled(*gpu, *result.clock_mhz);
  }
  for (const PointCondition& condition : result.conditions) {
    entry["conditions"].push_back({{"kind", condition.kind}, {"message", condition.message}});
  }
  add_line(points_, entry);

  for (const Outcome& outcome : result.outcomes) {
    if (outcome.no_time) {
      Json row = row_head(outcome.name, 0);
      // Google Benchmark's compare.py needs these zeros, and leaves an aggregate out of its mean.
      row.update({{"run_type", "aggregate"},
                  {"aggregate_name", "none"},
                  {"error_occurred", true},
                  {"error_message", outcome.no_time->message()},
                  {"reason", outcome.no_time->key()},
                  {"iterations", 0},
                  {"real_time", 0},
                  {"cpu_time", 0},
                  {"time_unit", options.time_unit}});
      if (const std::string& axis = harness_.study.size_axis; outcome.too_large && !axis.empty()) {
        const double most = outcome.too_large->most_that_fits(plan.point.number(axis));
        row["applies_up_to"] = {{axis, static_cast<int64_t>(most)}};
      }
      add_row(row);
    }
    for (size_t index = 0; index < outcome.samples.size(); ++index) {
      const Sample& sample = outcome.samples[index];
      Json row = row_head(outcome.name, index);
      row.update({{"iterations", sample.runs},
                  {"real_time", rounded(options.in_time_unit(sample.seconds))},
                  {"cpu_time", rounded(options.in_time_unit(sample.cpu_seconds))},
                  {"time_unit", options.time_unit}});
      if (sample.gpu_seconds) row["gpu_time_us"] = rounded(1e6 * *sample.gpu_seconds);
      if (sample.stream_seconds) row["stream_time_us"] = rounded(1e6 * *sample.stream_seconds);
      if (outcome.best_setting) row["best_setting"] = true;
      for (const auto& [name, value] : outcome.counters) {
        if (!std::isfinite(value)) continue;
        const bool whole = value == std::floor(value) && std::abs(value) < 0x1p53;
        row.emplace(name, whole ? Json(static_cast<int64_t>(value)) : Json(rounded(value)));
      }
      add_row(row);
    }
  }
}

void ResultFile::add_row(const Json& row) {
  any_failed_ |= row.contains("reason") && NoTime::from_record(row["reason"]).is_failure();
  add_line(rows_, row);
}

void ResultFile::mark_end(bool out_of_budget) {
  context_["complete"] = !out_of_budget;
  context_["out_of_budget"] = out_of_budget;
}

bool ResultFile::has(const Point& point) const { return labels_.count(point.label) != 0; }

std::string ResultFile::contents() const {
  return text("{\n\"context\": ", context_.dump(2, ' ', false, Json::error_handler_t::replace),
              ",\n\"study\": ", study_, ",\n\"points\": [", points_, "\n],\n\"benchmarks\": [",
              rows_, "\n]\n}\n");
}

void ResultFile::save() const {
  namespace fs = std::filesystem;
  const std::string& path = harness_.options.out;
  if (path.empty()) return;
  // Renaming onto a device or a link, such as /dev/stdout, would replace it.
  const fs::file_status status = fs::symlink_status(path);
  const bool in_place = fs::exists(status) && !fs::is_regular_file(status);
  if (in_place && context_["complete"] == false && context_["out_of_budget"] == false) return;
  const std::string draft = in_place ? path : path + ".part";
  std::ofstream file(draft);
  file << contents();
  file.close();
  if (file.fail()) {
    const std::string cause = std::generic_category().message(errno);
    std::error_code ignored;
    if (!in_place) fs::remove(draft, ignored);
    throw BadInput(text(path, ": cannot be written: ", cause));
  }
  if (!in_place) fs::rename(draft, path);
}

}  // namespace stratbench::bench
