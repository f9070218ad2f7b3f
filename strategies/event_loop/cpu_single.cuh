// cpu_single: one core takes every step, and gives the same events as the GPU.
//
// Drawing is most of a step's work, and needs no state. So the draws of several steps are made in
// a loop of their own, which the compiler vectorises if `draw` has no branch and no library call.
// A problem that can do better opts in with a member that fills size() draws for each step:
//
//   void draw_many(run, first_step, steps, D* draws) const
//
// It pays while a step has few terms: nothing is launched, and nothing crosses the link.
#pragma once

#include <stratbench/event_loop/held_records.hpp>

#include <algorithm>

namespace stratbench::event_loop {

namespace detail {
template <class P>
using DrawMany = decltype(&P::draw_many);
}  // namespace detail

template <class Problem>
class CpuSingle {
 public:
  static constexpr Info info = as_rival({"cpu_single", "One CPU core, with vectorised draws"});

  explicit CpuSingle(const Job<Problem>& job)
      : job_(job),
        cells_(cell_count(job.problem)),
        steps_ahead_(std::clamp<size_t>(512 / (job.problem.size() + 1), 1, 16)),
        draws_(steps_ahead_ * job.problem.size()) {}

  /// In a large program the compiler would otherwise stop inlining, and then not vectorise.
  [[gnu::flatten]] Progress<Problem> run(cudaStream_t = nullptr, uint64_t number = 0) {
    const Problem problem = job_.problem;
    CellOf<Problem>* const cells = cells_.data();
    for (size_t cell = 0; cell < cells_.size(); ++cell) cells[cell] = initial_cell(problem, cell);

    Progress<Problem> at = job_.start(number);
    HeldRecords<Problem> records(job_);
    for (size_t used = steps_ahead_; at.events < job_.most_events; ++at.events, ++used) {
      if (used == steps_ahead_) {
        draw_ahead(number, at.events);
        used = 0;
      }
      const SumOf<Problem> sum = add_terms(at.state, draws_.data() + used * problem.size());
      const StateOf<Problem> after = problem.update(at.state, sum);
      if (problem.done(after)) break;
      if constexpr (kHasCells<Problem>) {
        problem.apply(problem.change(item_of(problem, sum.index), cells), cells);
      }
      at.state = after;
      records.add(problem.record(after));
    }
    records.flush();
    at.over = true;
    return at;
  }

  void rebind(const Job<Problem>& job) { job_.rebind(job); }

 private:
  SumOf<Problem> add_terms(const StateOf<Problem>& state, const DrawOf<Problem>* drawn) const {
    const Problem problem = job_.problem;
    const auto term = [&](size_t i) {
      return term_of(problem, item_of(problem, i), state, drawn[i], cells_.data());
    };
    if constexpr (kHasCells<Problem>) {
      // The indices ascend, so one comparison keeps the first among equals.
      double key = 0;
      size_t index = 0;
      for (size_t i = 0; i < problem.size(); ++i) {
        const double next = term(i).key;
        index = next > key ? i : index;
        key = next > key ? next : key;
      }
      return {key, static_cast<int>(index)};
    } else {
      SumOf<Problem> sum{};
      for (size_t i = 0; i < problem.size(); ++i) sum = sum + term(i);
      return sum;
    }
  }

  void draw_ahead(uint64_t run, uint64_t first) {
    const Problem problem = job_.problem;
    const size_t steps = std::min<uint64_t>(steps_ahead_, job_.most_events - first);
    if constexpr (kCompiles<detail::DrawMany, Problem>) {
      problem.draw_many(run, first, steps, draws_.data());
    } else {
      for (size_t step = 0; step < steps; ++step) {
        DrawOf<Problem>* const drawn = draws_.data() + step * problem.size();
        for (size_t i = 0; i < problem.size(); ++i)
          drawn[i] = draw_of(problem, run, first + step, i);
      }
    }
  }

  Job<Problem> job_;
  std::vector<CellOf<Problem>> cells_;
  size_t steps_ahead_;
  std::vector<DrawOf<Problem>> draws_;
};

}  // namespace stratbench::event_loop
