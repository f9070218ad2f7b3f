// One variant or strategy under the checker's eye.
#pragma once

#include <stratbench/bench/check/examiner.hpp>
#include <stratbench/bench/check/footprint.hpp>
#include <stratbench/bench/harness/errors.hpp>

#include <memory>
#include <optional>
#include <vector>

namespace stratbench::bench::checking {

class Watched final : public StrategyInstance {
 public:
  Watched(Examiner& examiner, Suspect suspect, std::unique_ptr<StrategyInstance> instance);
  Watched(const Watched&) = delete;
  Watched& operator=(const Watched&) = delete;
  ~Watched() override;

  void examine(cudaStream_t stream) override;
  void check_while(cudaStream_t stream, const std::function<bool()>& goes_on) override;
  void reset() override;
  void poison() override;
  void run(cudaStream_t stream) override { instance_->run(stream); }
  void check() override;
  void check_at_once() override;
  std::optional<Repetition> repetition() override;
  Counters counters() override;
  void solve(cudaStream_t stream) override;
  bool limit_passes(uint64_t passes) override { return instance_->limit_passes(passes); }

 private:
  enum class Start : std::uint8_t {
    poisoned,
    /// As between timed runs, with scratch left alone, but with the inputs written again.
    reloaded,
  };

  /// Finds out whether the last to run has damaged anything, before this one is blamed for it.
  void take_over();
  void restore_for_timing(std::vector<Footprint>& footprints);
  /// Returns the run's seconds.
  double run_on(const Trial& trial, cudaStream_t stream, Start start = Start::poisoned);
  void run_unjudged(const Trial& trial, cudaStream_t stream, Start start = Start::poisoned);
  void judge(const Trial& trial, bool looks_for_damage = true);
  void expect_no_damage();
  [[nodiscard]] bool is_right_on(const Trial& trial, cudaStream_t stream);

  void try_every_trial(cudaStream_t stream);
  void expect_right(const Trial& trial, cudaStream_t stream, Start start = Start::poisoned);
  void expect_no_saving_on_repeats(cudaStream_t stream);
  [[nodiscard]] std::string likely_cause(const Trial& trial, cudaStream_t stream);
  [[nodiscard]] bool is_graph_of_right_variant() const;
  [[noreturn]] void fail(const std::string& message);

  Examiner& examiner_;
  Workspace& workspace_;
  Suspect suspect_;
  std::unique_ptr<StrategyInstance> instance_;
  Finding finding_;
  std::optional<double> first_run_seconds_;
  bool has_been_right_ = false;
  /// Damage that its timed runs have done, which the next variant found.
  std::string damage_;

  bool restores_everything_ = true;
  std::optional<std::vector<Footprint>> footprints_;
  int footprints_to_confirm_ = 2;
};

}  // namespace stratbench::bench::checking
