#include <stratbench/bench/check/outputs.hpp>
#include <stratbench/bench/harness/clock/stopwatch.hpp>
#include <stratbench/bench/harness/errors.hpp>
#include <stratbench/bench/race/capture.hpp>
#include <stratbench/bench/race/variants_at_point.hpp>

#include <algorithm>
#include <set>

namespace stratbench::bench {
namespace {

using Enqueue = Variant::Enqueue;

/// A launch with <<<...>>> reports its error only to whoever asks.
Enqueue checked_call(const Variant& variant, int setting) {
  return [&variant, setting](cudaStream_t stream) {
    variant.call(stream, setting);
    if (!variant.on_cpu) throw_on_error(cudaGetLastError(), "a CUDA call of the variant");
  };
}

Enqueue whole_job(const Variant& variant, int setting) {
  const Enqueue call = checked_call(variant, setting);
  return variant.build ? variant.build(call, setting) : call;
}

/// A block or a tile that this GPU cannot launch is no fault of the variant's other settings.
void skipping_what_does_not_fit(const Variant& variant, const std::function<void()>& step) {
  try {
    step();
  } catch (const CudaError& error) {
    const bool does_not_fit = error.code() == cudaErrorInvalidConfiguration ||
                              error.code() == cudaErrorLaunchOutOfResources ||
                              error.code() == cudaErrorInvalidValue;
    if (!does_not_fit || variant.build || variant.settings.values.empty()) throw;
    throw Unsupported(text("this ", variant.settings.knob,
                           " cannot be launched: ", cudaGetErrorString(error.code())));
  }
}

class Row final : public StrategyInstance {
 public:
  /// `judge` is told whether each check passed, and may throw something else in place of a fault.
  Row(Outputs& outputs, bool on_cpu, Enqueue job, std::function<void(const WrongAnswer*)> judge)
      : outputs_(outputs), on_cpu_(on_cpu), job_(std::move(job)), judge_(std::move(judge)) {}

  void reset() override { outputs_.restore(on_cpu_); }
  void poison() override { outputs_.poison(on_cpu_); }
  Counters counters() override { return {}; }

  void run(cudaStream_t stream) override {
    job_(stream);
    if (!on_cpu_) wait(stream);
  }

  void check() override {
    try {
      outputs_.check(on_cpu_);
    } catch (const WrongAnswer& wrong) {
      judge_(&wrong);
    }
    judge_(nullptr);
  }

  void solve(cudaStream_t stream) override {
    reset();
    run(stream);
    outputs_.print(on_cpu_);
  }

 private:
  Outputs& outputs_;
  bool on_cpu_;
  Enqueue job_;
  std::function<void(const WrongAnswer*)> judge_;
};

class VariantsAtPoint final : public WorkloadAtPoint {
 public:
  VariantsAtPoint(std::unique_ptr<Declarations> declared, bool allows_unchecked)
      : declared_(std::move(declared)), outputs_(*declared_) {
    if (declared_->has_gpu) stream_.emplace();
    learn_outputs();
    if (const std::string reason = why_unchecked(); !reason.empty() && !allows_unchecked) {
      throw std::runtime_error(reason +
                               ", so no variant can be checked; declare what they write as "
                               "outputs and the rest as scratch, or call race.allow_unchecked()");
    }
  }

  [[nodiscard]] Work least_work() const override {
    Work work;
    for (const Array& array : declared_->arrays) {
      work.resident_bytes += static_cast<double>(array.bytes());
    }
    work.device_bytes = declared_->bytes;
    work.float_flops = declared_->float_flops;
    work.double_flops = declared_->double_flops;
    return work;
  }

  [[nodiscard]] bool checks_every_run() const override { return false; }
  [[nodiscard]] std::string why_unchecked() const override { return outputs_.why_unchecked(); }

  std::function<std::unique_ptr<StrategyInstance>()> prepare(const Info& row,
                                                             int setting) override {
    const Variant& variant = variant_of(row.name);
    if (!variant.why_skipped.empty()) throw Unsupported(variant.why_skipped);
    const std::vector<int>& settings = variant.settings.values;
    if (!settings.empty() && std::count(settings.begin(), settings.end(), setting) == 0) {
      throw Unsupported(text("the variant does not list this ", variant.settings.knob));
    }
    if (!variant.on_cpu) try_out(variant, setting);
    const bool as_graph = variant.name != row.name;
    return [this, &variant, setting, as_graph] {
      Enqueue job = whole_job(variant, setting);
      if (as_graph) {
        const auto graph =
            std::make_shared<Graph>(capture_or_skip([&] { return Graph::capture(job); }));
        job = [graph](cudaStream_t stream) { graph->launch(stream); };
      }
      return std::make_unique<Row>(outputs_, variant.on_cpu, job,
                                   judge(variant, setting, as_graph));
    };
  }

 private:
  [[nodiscard]] cudaStream_t stream() const { return stream_ ? cudaStream_t{*stream_} : nullptr; }

  [[nodiscard]] const Variant& variant_of(const std::string& row) const {
    for (const Variant& variant : declared_->variants) {
      if (row == variant.name || (variant.also_as_graph && row == variant.name + kGraphSuffix)) {
        return variant;
      }
    }
    throw Unsupported("it is not declared at this point");
  }

  void learn_outputs() {
    if (declared_->reference) {
      outputs_.learn(declared_->reference, true, "the reference");
      return;
    }
    std::string why_none = "no variant can run at this point";
    for (const Variant& variant : declared_->variants) {
      if (!variant.why_skipped.empty() || !(variant.on_cpu || declared_->has_gpu)) continue;
      const std::vector<int>& listed = variant.settings.values;
      for (const int setting : listed.empty() ? std::vector{0} : listed) {
        try {
          learn_from(variant, setting);
          return;
        } catch (const Unsupported& reason) {
          why_none = reason.what();
        }
      }
    }
    throw std::runtime_error(why_none);
  }

  void learn_from(const Variant& variant, int setting) {
    const std::string name = variant.name + ", the first variant,";
    const auto run = [&] {
      skipping_what_does_not_fit(variant, [&] { whole_job(variant, setting)(stream()); });
      if (!variant.on_cpu) STRATBENCH_CHECK(cudaDeviceSynchronize());
    };
    try {
      // Kernels that race each other would make a wrong answer the right one for all.
      if (!variant.on_cpu) try_out(variant, setting);
      outputs_.learn(run, variant.on_cpu, name);
    } catch (const Unsupported&) {
      throw;
    } catch (const std::runtime_error& error) {
      throw std::runtime_error(text(name, " gives no answer to compare with: ", error.what()));
    }
  }

  /// The first call also loads kernels and libraries, which a capture might not be allowed to do.
  void try_out(const Variant& variant, int setting) {
    if (tried_.count({&variant, setting}) != 0) return;
    const Enqueue call = checked_call(variant, setting);
    outputs_.restore(false);
    const Stopwatch queueing;
    skipping_what_does_not_fit(variant, [&] { call(stream()); });
    const double seconds = queueing.seconds();
    STRATBENCH_CHECK(cudaDeviceSynchronize());
    outputs_.restore(false);
    refuse_default_stream(call, stream(), seconds);
    tried_.insert({&variant, setting});
  }

  std::function<void(const WrongAnswer*)> judge(const Variant& variant, int setting,
                                                bool as_graph) {
    return [this, &variant, setting, as_graph](const WrongAnswer* wrong) {
      const bool was_right = right_.count({&variant, setting}) != 0;
      if (wrong == nullptr) {
        if (!as_graph) right_.insert({&variant, setting});
      } else if (was_right && as_graph) {
        throw Unsupported(
            text("a graph replays none of the variant's host code, and is wrong "
                 "without it: ",
                 wrong->what()));
      } else if (was_right) {
        throw WrongAnswer(text(wrong->what(),
                               "; it was right in an earlier run, so it has a data "
                               "race or keeps something from run to run"));
      } else {
        throw WrongAnswer(wrong->what() + variant.advice);
      }
    };
  }

  std::unique_ptr<Declarations> declared_;
  Outputs outputs_;
  std::optional<Stream> stream_;
  std::set<std::pair<const Variant*, int>> tried_;
  std::set<std::pair<const Variant*, int>> right_;
};

}  // namespace

std::unique_ptr<WorkloadAtPoint> variants_at_point(std::unique_ptr<Declarations> declared,
                                                   bool allows_unchecked) {
  return std::make_unique<VariantsAtPoint>(std::move(declared), allows_unchecked);
}

}  // namespace stratbench::bench
