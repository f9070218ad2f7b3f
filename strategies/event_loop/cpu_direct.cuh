// cpu_direct: Gillespie's Direct Method on one core, with a dependency graph and a tree of sums.
//
// If each term's key is a rate divided by an exponential variate, then so is the highest key, with
// the total rate. The winner can be picked in proportion to its rate. A step then needs two random
// numbers, not one for each term, and only the rates that read a changed cell are worked out again.
// The events are distributed as the other strategies' are, but they are not the same events.
//
// A problem with cells, whose `draw` is one over an exponential variate, opts in with:
//
//   double rate(item, const Cell*)          the key of its term, without the draw
//   void each_read(item, visit)             calls visit(c) for each cell that `rate` reads
//   void each_changed(item, visit)          and for each that `apply` changes
//   double pick(run, step)                  uniform in [0, 1), and independent of `draw`
//
// It pays for a single run of all but the smallest models, and more so the larger the model.
#pragma once

#include <stratbench/core/thread_team.hpp>
#include <stratbench/event_loop/held_records.hpp>
#include <stratbench/event_loop/sum_tree.hpp>

#include <atomic>
#include <memory>
#include <numeric>

namespace stratbench::event_loop {

template <class Problem>
class CpuDirect {
 public:
  static constexpr Info info =
      for_problems_with(kNeedsRates, as_rival({"cpu_direct", "The Direct Method on a CPU core",
                                               needs::nothing, gives_up::exact_sequence}));

  explicit CpuDirect(const Job<Problem>& job)
      : job_(job), cells_(job.problem.cells()), all_(job.problem.size()), rates_(all_.size()) {
    if (all_.size() > UINT16_MAX) throw Unsupported("the graph holds at most 65,535 terms");
    std::iota(all_.begin(), all_.end(), 0);
    list_dependents();
  }

  [[gnu::flatten]] Progress<Problem> run(cudaStream_t = nullptr, uint64_t number = 0) {
    const Problem problem = job_.problem;
    CellOf<Problem>* const cells = cells_.data();
    const auto rate = [&](size_t i) { return problem.rate(item_of(problem, i), cells); };
    for (size_t cell = 0; cell < cells_.size(); ++cell) cells[cell] = problem.initial(cell);
    double total = rates_.update(all_.data(), all_.size(), rate);

    Progress<Problem> at = job_.start(number);
    HeldRecords<Problem> records(job_);
    double draws[kAhead];
    double picks[kAhead];
    for (; at.events < job_.most_events; ++at.events) {
      const size_t turn = at.events % kAhead;
      // As in cpu_single, the random numbers have a loop of their own, to be vectorised.
      for (size_t i = 0; turn == 0 && i < kAhead; ++i) {
        draws[i] = problem.draw(number, at.events + i, 0);
        picks[i] = problem.pick(number, at.events + i);
      }
      const size_t winner = rates_.find(picks[turn] * total);
      const auto after = problem.update(at.state, {total * draws[turn], static_cast<int>(winner)});
      if (problem.done(after)) break;

      problem.apply(problem.change(item_of(problem, winner), cells), cells);
      total = rates_.update(dependents_.data() + starts_[winner],
                            starts_[winner + 1] - starts_[winner], rate);
      at.state = after;
      records.add(problem.record(after));
    }
    records.flush();
    at.over = true;
    return at;
  }

  void rebind(const Job<Problem>& job) {
    job_.rebind(job);
    list_dependents();
  }

 private:
  /// A large model's steps wait for the cache, so the graph is kept small.
  using Term = uint16_t;
  using Terms = std::vector<Term>;
  static constexpr size_t kAhead = 32;

  void list_dependents() {
    dependents_.clear();
    starts_ = {0};
    std::vector<Terms> readers(cells_.size());
    for (const Term i : all_) {
      job_.problem.each_read(item_of(job_.problem, i),
                             [&](size_t cell) { readers[cell].push_back(i); });
    }
    Terms last_listed_by(all_.size(), UINT16_MAX);
    for (const Term i : all_) {
      job_.problem.each_changed(item_of(job_.problem, i), [&](size_t cell) {
        for (const Term reader : readers[cell]) {
          if (std::exchange(last_listed_by[reader], i) != i) dependents_.push_back(reader);
        }
      });
      starts_.push_back(dependents_.size());
    }
  }

  Job<Problem> job_;
  std::vector<CellOf<Problem>> cells_;
  Terms all_;
  Terms dependents_;  ///< For each term in turn, those whose rates its win changes.
  std::vector<uint32_t> starts_;
  SumTree rates_;
};

/// Many runs, where each core takes the next when it has finished one.
template <class Problem>
class CpuDirectOnAllCores {
 public:
  static constexpr Info info = CpuDirect<Problem>::info;

  explicit CpuDirectOnAllCores(const ManyRuns<Problem>& runs)
      : ends_(runs.count), team_(threads_for(runs.count, 1)), solvers_(team_.size()) {
    rebind(runs);
  }

  const Progress<Problem>* run(cudaStream_t = nullptr) {
    std::atomic<size_t> taken = 0;
    team_.run([&](int member) {
      for (size_t run = 0; (run = taken++) < ends_.size();)
        ends_[run] = solvers_[member]->run(nullptr, run);
    });
    return ends_.data();
  }

  void rebind(const ManyRuns<Problem>& runs) {
    require_same_sizes(static_cast<size_t>(runs.count) == ends_.size());
    const Job<Problem> unheard{runs.job.problem, runs.job.most_events, [](auto*, size_t) {}};
    // Each thread allocates its own, so that no two write to the same cache line.
    team_.run(
        [&](int member) { solvers_[member] = std::make_unique<CpuDirect<Problem>>(unheard); });
  }

 private:
  std::vector<Progress<Problem>> ends_;
  ThreadTeam team_;
  std::vector<std::unique_ptr<CpuDirect<Problem>>> solvers_;
};

}  // namespace stratbench::event_loop
