// A copy in device memory of a chain's arguments and length, for kernels that read them there.
#pragma once

#include <stratbench/core/buffer.hpp>
#include <stratbench/launches/job.cuh>

namespace stratbench::launches {

template <int Bytes>
class DeviceArguments {
 public:
  explicit DeviceArguments(const Job<Bytes>& the_job) : job(the_job) { rebind(the_job); }

  [[nodiscard]] const Arguments<Bytes>* arguments() const { return arguments_.data(); }
  [[nodiscard]] const int* kernels() const { return kernels_.data(); }

  /// Uploads only what may have changed.
  void enqueue_upload(cudaStream_t stream) const {
    if (job.changes == Changes::nothing) return;
    copy_async(arguments_.data(), job.arguments, arguments_.size(), stream);
    if (job.changes == Changes::shape) copy_async(kernels_.data(), job.kernels, 1, stream);
  }

  void rebind(const Job<Bytes>& other) {
    job.rebind(other);
    arguments_.assign(job.arguments);
    kernels_.assign(job.kernels);
  }

  Job<Bytes> job;

 private:
  DeviceBuffer<Arguments<Bytes>> arguments_{static_cast<size_t>(job.most_kernels)};
  DeviceBuffer<int> kernels_{1};
};

}  // namespace stratbench::launches
