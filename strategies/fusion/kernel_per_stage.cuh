// kernel_per_stage, the baseline: the outline stays on the host, which launches four small kernels.
//
// Each kernel has the registers and the shape that suit it. Everything between them goes through
// memory, which is several times the traffic of the data itself.
//
// It pays over `monolithic` once that spills, or when there are too few series for a thread each.
#pragma once

#include <stratbench/fusion/stages.cuh>

namespace stratbench::fusion {

template <class Real, int P>
class KernelPerStage : public Stages<Real, P> {
 public:
  static constexpr Info info{"kernel_per_stage", "A kernel for each stage"};

  explicit KernelPerStage(const Job<Real, P>& job, LaunchKind kind = LaunchKind::plain)
      : Stages<Real, P>(job, kind), panels_(DeviceBuffer<Real>::copy_of(job.panels(kStagePanel))) {}

  void run(cudaStream_t stream) {
    enqueue(stream);
    wait(stream);
  }

  void enqueue(cudaStream_t stream) const {
    this->enqueue_weights(stream);
    launch(multiply_panels<Real, P>, this->shape(panels_of(packed(P)) + panels_of(P)), stream,
           panels_.data(), this->series_.count, this->between());
    this->enqueue_solves(stream);
    launch(add_residuals<Real, P>, this->shape(), stream, this->design_.data(), this->series_,
           this->between());
  }

 private:
  DeviceBuffer<Real> panels_;
};

}  // namespace stratbench::fusion
