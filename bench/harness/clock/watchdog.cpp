#include <stratbench/bench/harness/clock/watchdog.hpp>
#include <stratbench/bench/harness/errors.hpp>

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <utility>

namespace stratbench::bench {
namespace {

/// A process has one at most.
Watchdog* on_duty = nullptr;

}  // namespace

void renew_deadline(double at_least) {
  if (on_duty == nullptr || on_duty->step_.empty()) return;
  const double usual = on_duty->deadlines_;
  on_duty->watch(on_duty->step_, std::max(usual, at_least));
  on_duty->deadlines_ = usual;
}

void run_as_step(const std::string& step, const std::function<void()>& work) {
  if (on_duty == nullptr || on_duty->step_.empty()) return work();
  if (const auto died = on_duty->deaths_.find(step); died != on_duty->deaths_.end()) {
    throw std::runtime_error(died->second.cause);
  }
  const std::string outer = on_duty->step_;
  const double deadlines = on_duty->deadlines_;
  on_duty->watch(step);
  try {
    work();
  } catch (const CudaError&) {
    on_duty->abandon_if_context_is_lost();
    on_duty->watch(outer, deadlines);
    throw;
  } catch (...) {
    on_duty->watch(outer, deadlines);
    throw;
  }
  on_duty->watch(outer, deadlines);
}

ExpectedDeath::ExpectedDeath(const NoTime& death) {
  if (on_duty != nullptr) on_duty->leave_word(on_duty->step_ + "\n" + death.record());
}

ExpectedDeath::~ExpectedDeath() {
  if (on_duty != nullptr) on_duty->leave_word(on_duty->step_);
}

Experiment::Experiment(std::string name) : name_(std::move(name)) {
  if (on_duty == nullptr) return;
  const std::scoped_lock lock(on_duty->mutex_);
  on_duty->experiments_.push_back(name_);
  on_duty->leave_word(on_duty->step_);
}

Experiment::~Experiment() {
  if (on_duty == nullptr) return;
  const std::scoped_lock lock(on_duty->mutex_);
  std::vector<std::string>& all = on_duty->experiments_;
  if (const auto own = std::find(all.begin(), all.end(), name_); own != all.end()) all.erase(own);
  on_duty->leave_word(on_duty->step_);
}

bool Experiment::can_be_survived() { return on_duty != nullptr && on_duty->breadcrumb_ >= 0; }

bool Experiment::has_ended_a_process(const std::string& name) {
  return on_duty != nullptr && on_duty->deaths_.count(name) != 0;
}

void Experiment::end_the_process() { std::_Exit(1); }

Watchdog::Watchdog(const std::string& breadcrumb, double deadline_seconds,
                   std::map<std::string, NoTime> deaths)
    : deadline_seconds_(deadline_seconds), deaths_(std::move(deaths)) {
  if (!breadcrumb.empty()) {
    breadcrumb_ = open(breadcrumb.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    if (breadcrumb_ < 0) throw BadInput(breadcrumb + ": cannot be written");
  }
  patrol_ = std::thread([this] { patrol(); });
  on_duty = this;
}

Watchdog::~Watchdog() {
  on_duty = nullptr;
  rest();
  {
    const std::scoped_lock lock(mutex_);
    stopping_ = true;
  }
  stop_.notify_all();
  patrol_.join();
  if (breadcrumb_ >= 0) close(breadcrumb_);
}

void Watchdog::watch(const std::string& step, double deadlines) {
  const std::scoped_lock lock(mutex_);
  if (step != step_) leave_word(step);
  step_ = step;
  deadlines_ = deadlines;
  const std::chrono::duration<double> allowed(deadline_seconds_ * deadlines);
  due_ = Clock::now() + std::chrono::duration_cast<Clock::duration>(allowed);
}

void Watchdog::rest() {
  const std::scoped_lock lock(mutex_);
  leave_word("");
  step_.clear();
  due_.reset();
}

void Watchdog::abandon(const NoTime& death) {
  leave_word(step_ + "\n" + death.record());
  std::cerr << step_ << ": " << death.cause << '\n';
  std::_Exit(1);
}

void Watchdog::abandon_if_context_is_lost() {
  cudaGetLastError();
  if (const cudaError_t status = cudaDeviceSynchronize(); status != cudaSuccess) {
    abandon({Reason::crash, text("poisoned the CUDA context: ", cudaGetErrorString(status))});
  }
}

void Watchdog::patrol() {
  std::unique_lock lock(mutex_);
  while (!stop_.wait_for(lock, std::chrono::milliseconds(200), [&] { return stopping_; })) {
    if (due_ && Clock::now() > *due_) {
      abandon(
          {Reason::hang, text("hung: no answer within the deadline of ", deadline_seconds_, " s")});
    }
  }
}

void Watchdog::leave_word(const std::string& of_step) const {
  const std::string word = experiments_.empty()
                               ? of_step
                               : experiments_.back() + "\n" +
                                     NoTime{Reason::unsupported, "it ended the process"}.record();
  // One write, ended by its NUL, so that no moment shows half of two words.
  if (breadcrumb_ >= 0 && pwrite(breadcrumb_, word.c_str(), word.size() + 1, 0) < 0) {
    std::cerr << "cannot write the breadcrumb\n";
  }
}

}  // namespace stratbench::bench
