// The result file, in Google Benchmark's JSON format, saved whole after every point.
#pragma once

#include <stratbench/bench/harness/describe.hpp>
#include <stratbench/bench/harness/measure.hpp>

#include <optional>
#include <string>
#include <vector>

namespace stratbench::bench {

class ResultFile {
 public:
  /// With --resume, takes over the points of the saved file. Throws BadInput if that file came
  /// from another request, other code or another GPU.
  ResultFile(const Track& track, const std::vector<Heat>& heats);

  void set_ceilings(const std::optional<Ceilings>& ceilings);
  void add(const Point& point, const HeatResult& result);
  void mark_complete() { context_["complete"] = true; }

  [[nodiscard]] bool has(const Point& point) const;
  [[nodiscard]] bool any_failed() const;
  [[nodiscard]] std::string contents() const;

  /// Replaces the file in one step, so that a kill or a full disk leaves the last version whole.
  void save() const;

 private:
  void resume();

  const Track& track_;
  std::optional<Ceilings> ceilings_;
  Json context_;
  Json study_;
  Json points_ = Json::array();
  Json rows_ = Json::array();
};

}  // namespace stratbench::bench
