// The result file, in Google Benchmark's JSON format, saved whole after every point.
#pragma once

#include <stratbench/bench/harness/output/describe.hpp>
#include <stratbench/bench/harness/schedule/measure.hpp>

#include <optional>
#include <set>
#include <string>
#include <vector>

namespace stratbench::bench {

class ResultFile {
 public:
  /// With --resume, takes over the points of the saved file. Throws BadInput if that file came
  /// from another request, other code or another GPU.
  ResultFile(const Harness& harness, const std::vector<PointPlan>& plans);

  void set_ceilings(const std::optional<Ceilings>& ceilings);
  void add(const PointPlan& plan, const PointResult& result);
  /// Without this, the file says that the run was stopped.
  void mark_end(bool out_of_budget);

  [[nodiscard]] bool has(const Point& point) const;
  [[nodiscard]] bool any_failed() const { return any_failed_; }
  [[nodiscard]] std::string contents() const;

  /// Replaces the file in one step, so that a kill or a full disk leaves the last version whole.
  void save() const;

 private:
  void resume();
  void add_row(const Json& row);

  const Harness& harness_;
  std::optional<Ceilings> ceilings_;
  Json context_;
  // These only grow, so they are kept as the text that is saved.
  std::string study_;
  std::string points_;
  std::string rows_;
  std::set<std::string> labels_;
  bool any_failed_ = false;
};

}  // namespace stratbench::bench
