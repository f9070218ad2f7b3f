// cpu_single: one core takes every step, and hands the sink a small buffer at a time.
//
// Pays while a step has few terms: nothing is launched, and nothing crosses the link.
#pragma once

#include <stratbench/event_loop/problem.cuh>

#include <vector>

namespace stratbench::event_loop {

template <class Problem>
class CpuSingle {
 public:
  static constexpr Info info{"cpu_single", "One CPU core"};

  explicit CpuSingle(const Job<Problem>& job) : job_(job), cells_(cell_count(job.problem)) {}

  Progress<Problem> run(cudaStream_t = nullptr, uint64_t number = 0) {
    const Problem problem = job_.problem;
    CellOf<Problem>* const cells = cells_.data();
    for (size_t cell = 0; cell < cells_.size(); ++cell) cells[cell] = initial_cell(problem, cell);

    Progress<Problem> at = job_.start(number);
    size_t held = 0;
    for (; at.events < job_.most_events; ++at.events) {
      SumOf<Problem> sum{};
      for (size_t i = 0; i < problem.size(); ++i) {
        sum = sum + term_of(problem, item_of(problem, i), at.state,
                            draw_of(problem, number, at.events, i), cells);
      }
      const StateOf<Problem> after = problem.update(at.state, sum);
      if (problem.done(after)) break;
      if constexpr (kHasCells<Problem>) {
        problem.apply(problem.change(item_of(problem, sum.index), cells), cells);
      }
      at.state = after;
      records_[held++] = problem.record(after);
      if (held == records_.size()) job_.sink(records_.data(), std::exchange(held, 0));
    }
    if (held > 0) job_.sink(records_.data(), held);
    at.over = true;
    return at;
  }

 private:
  Job<Problem> job_;
  std::vector<CellOf<Problem>> cells_;
  std::vector<RecordOf<Problem>> records_ = std::vector<RecordOf<Problem>>(512);
};

}  // namespace stratbench::event_loop
