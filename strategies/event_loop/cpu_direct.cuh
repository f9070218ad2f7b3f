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
//   double pick(run, step)                  uniform in [0, 1), and independent of draw(run, step,
//   0)
//
// Pays for a single run of all but the smallest models, and more so the larger the model.
#pragma once

#include <stratbench/event_loop/held_records.hpp>
#include <stratbench/event_loop/sum_tree.hpp>

namespace stratbench::event_loop {

template <class Problem>
class CpuDirect {
 public:
  static constexpr Info info =
      as_rival({"cpu_direct", "One CPU core runs the Direct Method, with a dependency graph",
                needs::nothing, gives_up::exact_sequence});

  explicit CpuDirect(const Job<Problem>& job)
      : job_(job),
        cells_(job.problem.cells()),
        readers_(cells_.size()),
        rates_(job.problem.size()) {
    for (size_t i = 0; i < job.problem.size(); ++i) {
      job.problem.each_read(item_of(job.problem, i), [&](size_t cell) {
        if (readers_[cell].empty() || readers_[cell].back() != i) readers_[cell].push_back(i);
      });
    }
  }

  Progress<Problem> run(cudaStream_t = nullptr, uint64_t number = 0) {
    const Problem problem = job_.problem;
    CellOf<Problem>* const cells = cells_.data();
    const auto refresh = [&](size_t i) { rates_.set(i, problem.rate(item_of(problem, i), cells)); };
    for (size_t cell = 0; cell < cells_.size(); ++cell) cells[cell] = problem.initial(cell);
    for (size_t i = 0; i < problem.size(); ++i) refresh(i);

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
      const double total = rates_.add_up();
      const size_t winner = rates_.find(picks[turn] * total);
      const auto after = problem.update(at.state, {total * draws[turn], static_cast<int>(winner)});
      if (problem.done(after)) break;

      const auto item = item_of(problem, winner);
      problem.apply(problem.change(item, cells), cells);
      problem.each_changed(item, [&](size_t cell) {
        for (const uint32_t reader : readers_[cell]) refresh(reader);
      });
      at.state = after;
      records.add(problem.record(after));
    }
    records.flush();
    at.over = true;
    return at;
  }

 private:
  static constexpr size_t kAhead = 32;

  Job<Problem> job_;
  std::vector<CellOf<Problem>> cells_;
  std::vector<std::vector<uint32_t>> readers_;  ///< For each cell, the terms whose rates read it.
  SumTree rates_;
};

}  // namespace stratbench::event_loop
