// CPU threads that are started once and then run jobs together, with a cheap barrier inside a job.
#pragma once

#include <stratbench/core/cgroup.hpp>

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

namespace stratbench {

/// The cores that this process may keep busy, which a scheduler, a container or taskset may have
/// limited. A quota is rounded down, since a team that exceeds it is paused as a whole.
inline int usable_cores() {
  static const double quota = cgroup::cpu_quota();
  cpu_set_t allowed;
  const int cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
  return static_cast<int>(std::clamp<double>(quota, 1, cores));
}

/// Threads for `items` of work, when a thread needs `grain` of them to be worth waking.
inline int threads_for(size_t items, size_t grain) {
  return static_cast<int>(std::clamp<size_t>(items / grain, 1, usable_cores()));
}

class ThreadTeam {
 public:
  /// The caller of `run` is member 0, so `wanted - 1` threads are started. If the system refuses
  /// some, the team is that much smaller: ask `size()`.
  explicit ThreadTeam(int wanted) {
    threads_.reserve(std::max(wanted, 1));
    try {
      for (; size_ < wanted; ++size_)
        threads_.emplace_back([this, member = size_] { serve(member); });
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the caller is enough.
    }
  }

  ThreadTeam(const ThreadTeam&) = delete;
  ThreadTeam& operator=(const ThreadTeam&) = delete;

  ~ThreadTeam() {
    announce(nullptr);
    for (std::thread& thread : threads_) thread.join();
  }

  [[nodiscard]] int size() const { return size_; }

  /// A member's contiguous part of `items`, as begin and end.
  [[nodiscard]] std::pair<size_t, size_t> share(size_t items, int member) const {
    return {items * member / size_, items * (member + 1) / size_};
  }

  /// Calls `job(member)` on every member and waits for all. A job that uses `barrier` must not
  /// throw.
  void run(const std::function<void(int)>& job) {
    announce(&job);
    perform(job, 0);
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
  }

  void barrier() {
    const unsigned phase = phase_.load(std::memory_order_acquire);
    if (arrived_.fetch_add(1, std::memory_order_acq_rel) == size_ - 1) {
      arrived_.store(0, std::memory_order_relaxed);
      phase_.store(phase + 1, std::memory_order_release);
      return;
    }
    // Yielding lets a late member have this core when the machine is over-subscribed.
    constexpr size_t kSpinsBeforeYield = 4096;
    for (size_t spin = 0; phase_.load(std::memory_order_acquire) == phase; ++spin) {
      if (spin > kSpinsBeforeYield) std::this_thread::yield();
    }
  }

 private:
  void announce(const std::function<void(int)>* job) {
    {
      const std::scoped_lock lock(mutex_);
      job_ = job;
      ++announcements_;
    }
    wake_.notify_all();
  }

  void perform(const std::function<void(int)>& job, int member) {
    try {
      job(member);
    } catch (...) {
      const std::scoped_lock lock(mutex_);
      failure_ = std::current_exception();
    }
    barrier();
  }

  // Members sleep between jobs, so an idle team costs the rest of the program nothing.
  void serve(int member) {
    for (unsigned served = 0;; ++served) {
      std::unique_lock lock(mutex_);
      wake_.wait(lock, [&] { return announcements_ != served; });
      const std::function<void(int)>* job = job_;
      lock.unlock();
      if (job == nullptr) return;
      perform(*job, member);
    }
  }

  int size_ = 1;
  std::mutex mutex_;
  std::condition_variable wake_;
  const std::function<void(int)>* job_ = nullptr;
  unsigned announcements_ = 0;
  std::exception_ptr failure_;
  std::atomic<int> arrived_{0};
  std::atomic<unsigned> phase_{0};
  std::vector<std::thread> threads_;
};

}  // namespace stratbench
