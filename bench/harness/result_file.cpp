#include <stratbench/bench/harness/errors.hpp>
#include <stratbench/bench/harness/result_file.hpp>

#include <algorithm>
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

std::string plan_digest(const std::vector<Heat>& heats) {
  std::string names;
  for (const Heat& heat : heats) {
    for (const Case& each : heat.cases) names += each.name;
  }
  return digest(names);
}

Json row_head(const std::string& name, size_t repetition) {
  return {{"name", name},
          {"run_name", name},
          {"run_type", "iteration"},
          {"repetition_index", repetition}};
}

std::string a_line_each(const Json& array) {
  std::string lines;
  for (const Json& element : array) lines += (lines.empty() ? "\n" : ",\n") + one_line(element);
  return "[" + lines + "\n]";
}

}  // namespace

ResultFile::ResultFile(const Track& track, const std::vector<Heat>& heats)
    : track_(track), study_(describe(track.study)) {
  context_ = {{"stratbench_schema", kSchema}, {"date", utc_now()}};
  context_.update(describe(track.machine));
  for (const auto& [key, value] : track.options.context) {
    if (!context_.contains(key) || context_[key].is_string()) context_[key] = value;
  }
  context_["source_hash"] = measured_sources().hash;
  context_["plan_hash"] = plan_digest(heats);
  const Input* input = heats.front().point.input.get();
  context_["input"] = input != nullptr ? std::filesystem::path(input->path).filename() : "";
  context_["input_hash"] = input != nullptr ? digest(input->contents) : "";
  context_["complete"] = false;
  if (track.options.resume && std::filesystem::exists(track.options.out)) resume();
}

void ResultFile::resume() {
  const std::string& path = track_.options.out;
  try {
    const Json saved = Json::parse(std::ifstream(path));
    const std::map<const char*, const char*> must_match = {{"stratbench_schema", "format"},
                                                           {"gpu", "GPU"},
                                                           {"source_hash", "code"},
                                                           {"plan_hash", "list of cases"},
                                                           {"input_hash", "input"}};
    for (const auto& [key, what] : must_match) {
      if (saved.at("context").at(key) == context_[key]) continue;
      throw BadInput(text(path, ": cannot resume, as its ", what, " differs from this run's"));
    }
    Json context = saved.at("context");
    for (const auto& [key, value] : context_.items()) context.emplace(key, Json(value));
    context_ = context;
    points_ = saved.at("points");
    rows_ = saved.at("benchmarks");
  } catch (const Json::exception& error) {
    throw BadInput(text(path, ": cannot resume: ", error.what()));
  }
}

void ResultFile::set_ceilings(const std::optional<Ceilings>& ceilings) {
  ceilings_ = ceilings;
  if (ceilings) context_["ceilings"] = describe(*ceilings);
}

void ResultFile::add(const Point& point, const HeatResult& result) {
  Json entry = describe(track_.study, point);
  const auto& gpu = track_.machine.gpu;
  if (result.work) entry["units"] = result.work->units;
  if (result.work && gpu) {
    const bool fits = result.work->resident_bytes <= static_cast<double>(gpu->l2_bytes);
    entry["fits_l2"] = fits;
    if (!fits && ceilings_) {
      entry["floor_us"] = rounded(1e6 * ceilings_->floor_seconds(*result.work));
    }
  }
  if (result.clock_mhz && gpu) {
    entry["sm_clock_mhz"] = std::round(*result.clock_mhz);
    entry["throttled"] = *result.clock_mhz < 0.85 * gpu->peak_clock_mhz;
  }
  points_.push_back(entry);

  for (const Outcome& outcome : result.outcomes) {
    if (!outcome.error.empty()) {
      Json row = row_head(outcome.name, 0);
      // Google Benchmark's own error rows have these zeros, and its compare.py needs them.
      row.update({{"error_occurred", true},
                  {"error_message", outcome.error},
                  {"iterations", 0},
                  {"real_time", 0},
                  {"cpu_time", 0},
                  {"time_unit", "us"}});
      rows_.push_back(row);
    }
    for (size_t index = 0; index < outcome.samples.size(); ++index) {
      const Sample& sample = outcome.samples[index];
      Json row = row_head(outcome.name, index);
      row.update({{"iterations", sample.runs},
                  {"real_time", rounded(1e6 * sample.seconds)},
                  {"cpu_time", rounded(1e6 * sample.cpu_seconds)},
                  {"time_unit", "us"}});
      for (const auto& [name, value] : outcome.counters) {
        if (!std::isfinite(value)) continue;
        const bool whole = value == std::floor(value) && std::abs(value) < 0x1p53;
        row.emplace(name, whole ? Json(static_cast<int64_t>(value)) : Json(rounded(value)));
      }
      rows_.push_back(row);
    }
  }
}

bool ResultFile::has(const Point& point) const {
  return std::any_of(points_.begin(), points_.end(),
                     [&](const Json& saved) { return saved.at("label") == point.label; });
}

bool ResultFile::any_failed() const {
  return std::any_of(rows_.begin(), rows_.end(), [](const Json& row) {
    return Outcome{"", row.value("error_message", ""), {}, {}}.failed();
  });
}

std::string ResultFile::contents() const {
  return text("{\n\"context\": ", context_.dump(2, ' ', false, Json::error_handler_t::replace),
              ",\n\"study\": ", one_line(study_), ",\n\"points\": ", a_line_each(points_),
              ",\n\"benchmarks\": ", a_line_each(rows_), "\n}\n");
}

void ResultFile::save() const {
  namespace fs = std::filesystem;
  const std::string& path = track_.options.out;
  if (path.empty()) return;
  // Renaming onto a device or a link, such as /dev/stdout, would replace it.
  const fs::file_status status = fs::symlink_status(path);
  const bool in_place = fs::exists(status) && !fs::is_regular_file(status);
  if (in_place && context_["complete"] == false) return;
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
