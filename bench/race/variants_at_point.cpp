#include <stratbench/bench/harness/errors.hpp>
#include <stratbench/bench/race/capture.hpp>
#include <stratbench/bench/race/own_runtime.hpp>
#include <stratbench/bench/race/repetition.hpp>
#include <stratbench/bench/race/variant_calls.hpp>
#include <stratbench/bench/race/variants_at_point.hpp>

#include <algorithm>
#include <cstdio>

namespace stratbench::bench {
namespace {

/// It only runs the job. The checker sees to the arrays.
class Row final : public StrategyInstance {
 public:
  struct Parts {
    Side side;
    Variant::Enqueue work;
    std::function<void(cudaStream_t)> wait;
    /// Unset if the job cannot be queued many times over.
    std::function<Repetition()> repetition;
    double first_call_seconds;
    std::function<void()> spoil = [] {};
  };

  Row(const checking::Job& job, Parts parts) : job_(job), parts_(std::move(parts)) {}

  void reset() override {}
  void poison() override { parts_.spoil(); }
  void check() override {}
  Counters counters() override { return {{"first_call_us", 1e6 * parts_.first_call_seconds}}; }

  void run(cudaStream_t stream) override {
    parts_.work(stream);
    parts_.wait(stream);
  }

  std::optional<Repetition> repetition() override {
    return parts_.repetition ? std::optional(parts_.repetition()) : std::nullopt;
  }

  void solve(cudaStream_t /*stream*/) override {
    std::puts("output,index,value");
    for (size_t number = 0; number < job_.outputs.size(); ++number) {
      const checking::Output& output = job_.outputs[number];
      const checking::Elements values = output.read(parts_.side);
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
  Parts parts_;
};

class VariantsAtPoint final : public WorkloadAtPoint {
 public:
  explicit VariantsAtPoint(std::unique_ptr<checking::Checker> checker)
      : checker_(std::move(checker)), job_(static_cast<RaceJob&>(checker_->job())) {
    // At an odd size a filter may well find nothing, and no time rests on it.
    if (!job_.point.measured && !job_.point.is_timed_again)
      why_unchecked_ = checker_->why_vacuous();
    if (why_unchecked_.empty() || job_.allows_unchecked) return;
    throw std::runtime_error(why_unchecked_ +
                             ", so no variant can be checked; give them inputs that have a telling "
                             "answer, declare what they write as "
                             "outputs and the rest as scratch, or call " +
                             job_.call_that_allows_unchecked);
  }

  [[nodiscard]] Work least_work() const override {
    Work work = job_.work;
    work.resident_bytes = job_.bytes();
    return work;
  }

  [[nodiscard]] bool checks_every_run() const override { return false; }

  [[nodiscard]] std::vector<PointCondition> conditions() const override {
    std::vector<PointCondition> conditions = checker_->conditions();
    if (!why_unchecked_.empty())
      conditions.push_back({"unchecked", "the answers are unchecked, since " + why_unchecked_});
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
    if (as_graph && !variant.takes_stream && !variant.own_runtime) {
      throw Unsupported("it takes no stream, and the default stream cannot be captured in a graph");
    }
    if (!variant.on_cpu && !variant.takes_stream && has_neighbour()) {
      throw Unsupported("it may use any stream, so the wait for it would be one for the neighbour");
    }
    checker_->make_first_call(side_of(variant), [&] { job_.try_out(variant, setting); });
    skip_if_it_may_keep_its_result(variant);
    if (as_graph && variant.own_runtime) {
      variant.own_runtime->expect_whole_capture(setting);
    } else if (as_graph || variant.is_captured) {
      skip_unless_capture_is_whole(checked_call(variant, setting));
    }
    const checking::Suspect suspect{row.name, side_of(variant), as_graph ? variant.name : "",
                                    variant.advice};
    return [this, &variant, setting, as_graph, suspect] {
      return checker_->watch(suspect,
                             std::make_unique<Row>(job_, parts_of(variant, setting, as_graph)));
    };
  }

 private:
  [[nodiscard]] Row::Parts parts_of(const Variant& variant, int setting, bool as_graph) const {
    const Variant::Enqueue job = whole_job(variant, setting);
    Variant::Enqueue as_a_graph;
    if (as_graph && variant.own_runtime) {
      as_a_graph = variant.own_runtime->captured(setting).replay;
    } else if (as_graph) {
      const auto graph = std::make_shared<Graph>();
      capture_or_skip([&] { *graph = Graph::capture(job); });
      as_a_graph = [graph](cudaStream_t stream) { graph->launch(stream); };
    }
    Row::Parts parts{side_of(variant), as_graph ? as_a_graph : job, wait_for(variant), nullptr,
                     job_.first_call_of(variant).extra_seconds};
    if (!variant.on_cpu && !variant.build) {
      parts.repetition = [&variant, setting, job, as_a_graph] {
        return repetition_of(variant, setting, job, as_a_graph);
      };
    }
    if (variant.own_runtime) {
      parts.spoil = [&variant, setting, as_graph] {
        variant.own_runtime->spoil(setting, as_graph);
      };
    }
    return parts;
  }

  /// A wait for the whole device takes longer than one for a stream. So if any variant needs it,
  /// all get it.
  [[nodiscard]] std::function<void(cudaStream_t)> wait_for(const Variant& variant) const {
    if (variant.on_cpu) return [](cudaStream_t /*stream*/) {};
    const auto uses_any_stream = [](const Variant& each) {
      return !each.on_cpu && !each.takes_stream;
    };
    if (has_neighbour() ||
        std::none_of(job_.variants.begin(), job_.variants.end(), uses_any_stream))
      return [](cudaStream_t stream) { wait(stream); };
    return [](cudaStream_t /*stream*/) { STRATBENCH_CHECK(cudaDeviceSynchronize()); };
  }

  [[nodiscard]] bool has_neighbour() const {
    const auto found = job_.point.values.find("neighbour");
    return found != job_.point.values.end() &&
           (found->second == "compute" || found->second == "copy");
  }

  /// With constants, a variant is allowed to prepare.
  void skip_if_it_may_keep_its_result(const Variant& variant) const {
    if (checker_->can_show_a_kept_result() || job_.has_constants() || !why_unchecked_.empty() ||
        job_.point.is_timed_again || !job_.first_call_of(variant).does_more)
      return;
    throw Unsupported(
        "its first call may do more than later ones, and there are no other inputs that could show "
        "whether it keeps a result; declare the inputs and draw them from at.seed, or declare "
        "what it prepares from with at.constant");
  }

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

std::unique_ptr<WorkloadAtPoint> variants_at_point(std::unique_ptr<checking::Checker> checker) {
  return std::make_unique<VariantsAtPoint>(std::move(checker));
}

}  // namespace stratbench::bench
