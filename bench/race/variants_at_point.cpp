#include <stratbench/bench/harness/errors.hpp>
#include <stratbench/bench/race/capture.hpp>
#include <stratbench/bench/race/variant_calls.hpp>
#include <stratbench/bench/race/variants_at_point.hpp>

#include <algorithm>
#include <cstdio>

namespace stratbench::bench {
namespace {

/// It only runs the job. The checker sees to the arrays.
class Row final : public StrategyInstance {
 public:
  Row(const checking::Job& job, Side side, Variant::Enqueue work)
      : job_(job), side_(side), work_(std::move(work)) {}

  void reset() override {}
  void poison() override {}
  void check() override {}
  Counters counters() override { return {}; }

  void run(cudaStream_t stream) override {
    work_(stream);
    if (side_ == Side::device) wait(stream);
  }

  void solve(cudaStream_t /*stream*/) override {
    std::puts("output,index,value");
    for (size_t number = 0; number < job_.outputs.size(); ++number) {
      const checking::Output& output = job_.outputs[number];
      const checking::Elements values = output.read(side_);
      size_t index = 0;
      for (size_t element = 0; element < output.length(values); ++element) {
        for (const checking::Field& field : output.fields) {
          std::printf("%zu,%zu,%s\n", number, index++,
                      output.shown(values, element, field).c_str());
        }
      }
    }
  }

 private:
  const checking::Job& job_;
  Side side_;
  Variant::Enqueue work_;
};

class VariantsAtPoint final : public WorkloadAtPoint {
 public:
  VariantsAtPoint(std::unique_ptr<checking::Checker> checker, bool allows_unchecked)
      : checker_(std::move(checker)), job_(static_cast<RaceJob&>(checker_->job())) {
    // At an odd size a filter may well find nothing, and no time rests on it.
    if (!job_.point.measured) why_unchecked_ = checker_->why_vacuous();
    if (why_unchecked_.empty() || allows_unchecked) return;
    throw std::runtime_error(why_unchecked_ +
                             ", so no variant can be checked; give them inputs that have a telling "
                             "answer, declare what they write as "
                             "outputs and the rest as scratch, or call race.allow_unchecked()");
  }

  [[nodiscard]] Work least_work() const override {
    Work work = job_.work;
    work.resident_bytes = job_.bytes();
    return work;
  }

  [[nodiscard]] bool checks_every_run() const override { return false; }

  [[nodiscard]] std::vector<PointCondition> conditions() const override {
    if (why_unchecked_.empty()) return checker_->conditions();
    std::vector<PointCondition> conditions = {
        {"unchecked", "the answers are unchecked, since " + why_unchecked_}};
    for (const PointCondition& each : checker_->conditions()) {
      if (each.kind == "disagreement") conditions.push_back(each);
    }
    return conditions;
  }

  std::function<std::unique_ptr<StrategyInstance>()> prepare(const Info& row,
                                                             int setting) override {
    const Variant& variant = variant_of(row.name);
    if (!variant.why_skipped.empty()) throw NotApplicable(variant.why_skipped);
    const std::vector<int>& settings = variant.settings.values;
    if (!settings.empty() && std::count(settings.begin(), settings.end(), setting) == 0) {
      throw Unsupported(text("the variant does not list this ", variant.settings.knob));
    }
    const bool as_graph = variant.name != row.name;
    const checking::Suspect suspect{row.name, side_of(row), as_graph ? variant.name : "",
                                    variant.advice};
    if (!variant.on_cpu) {
      checker_->prepare_first_call(Side::device);
      job_.try_out(variant, setting);
      if (as_graph || variant.is_captured)
        skip_unless_capture_is_whole(checked_call(variant, setting));
    }
    return [this, &variant, setting, as_graph, suspect] {
      Variant::Enqueue work = whole_job(variant, setting);
      if (as_graph) {
        const auto graph =
            std::make_shared<Graph>(capture_or_skip([&] { return Graph::capture(work); }));
        work = [graph](cudaStream_t stream) { graph->launch(stream); };
      }
      return checker_->watch(suspect, std::make_unique<Row>(job_, suspect.side, work));
    };
  }

 private:
  [[nodiscard]] const Variant& variant_of(const std::string& row) const {
    for (const Variant& variant : job_.variants) {
      if (row == variant.name || (variant.also_as_graph && row == variant.name + kGraphSuffix)) {
        return variant;
      }
    }
    throw NotApplicable("it is not declared at this point");
  }

  std::unique_ptr<checking::Checker> checker_;
  RaceJob& job_;
  std::string why_unchecked_;
};

}  // namespace

std::unique_ptr<WorkloadAtPoint> variants_at_point(std::unique_ptr<checking::Checker> checker,
                                                   bool allows_unchecked) {
  return std::make_unique<VariantsAtPoint>(std::move(checker), allows_unchecked);
}

}  // namespace stratbench::bench
