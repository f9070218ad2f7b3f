// side_by_side_drawn: side_by_side, with the kernel of drawn_ahead, and with quick steps where the
// problem and the GPU allow them.
//
// Each run is as quick as one can be, but it takes most of a multiprocessor.
//
// It pays until there are a few runs for each multiprocessor.
#pragma once

#include <stratbench/event_loop/drawn_ahead.cuh>
#include <stratbench/event_loop/side_by_side.cuh>

#include <optional>

namespace stratbench::event_loop {

template <class Problem>
class QuickestKernel {
 public:
  explicit QuickestKernel(const Problem& problem) : plain_(problem) {
    if (kHasCells<Problem> && problem.size() <= kWarp && unmet_need(needs::warp_reduce).empty()) {
      quick_.emplace(problem);
    }
  }

  void enqueue(const RunStorage<Problem>& runs, int steps, const BatchView<Problem>& batch,
               cudaStream_t stream) const {
    quick_ ? quick_->enqueue(runs, steps, batch, stream)
           : plain_.enqueue(runs, steps, batch, stream);
  }

 private:
  DrawingKernel<Problem> plain_;
  std::optional<DrawingKernel<Problem, true>> quick_;
};

template <class Problem>
struct SideBySideDrawn : SideBySide<Problem, QuickestKernel<Problem>> {
  static constexpr Info info =
      for_problems_with("draws that do not depend on the state",
                        {"side_by_side_drawn", "A block for each run, with warps that draw ahead"});
  using SideBySide<Problem, QuickestKernel<Problem>>::SideBySide;
};

}  // namespace stratbench::event_loop
