// constant: the table is copied to constant memory once a job.
//
// The constant cache serves one address at a time. A warp that reads 32 different entries is served
// 32 times over, and the cache nearest the cores holds only a few KiB.
//
// Pays at best for a small table of which all lanes read the same entry, and L1 serves that well
// too.
#pragma once

#include <stratbench/core/graph.hpp>
#include <stratbench/staging/job.cuh>

#include <map>
#include <memory>
#include <mutex>

namespace stratbench::staging {

static __constant__ uint32_t constant_table[16384];

static __global__ void read_constant(Job job, int launch) {
  add_lookups(job, launch, [](uint32_t index) { return constant_table[index]; });
}

/// A device has one `constant_table`, so jobs take turns: each waits for the one before it.
struct ConstantTurns {
  std::mutex mutex;
  Event last_job_ended;

  static std::shared_ptr<ConstantTurns> of_current_device() {
    static std::mutex registry_mutex;
    static std::map<int, std::weak_ptr<ConstantTurns>> by_device;
    const std::scoped_lock lock(registry_mutex);
    std::weak_ptr<ConstantTurns>& known = by_device[current_device()];
    std::shared_ptr<ConstantTurns> turns = known.lock();
    if (!turns) known = turns = std::make_shared<ConstantTurns>();
    return turns;
  }
};

class Constant {
 public:
  static constexpr Info info{"constant", "Copied to constant memory once a job"};

  explicit Constant(const Job& job) : job_(job) {
    if (job.padded_bytes() > sizeof constant_table) {
      throw Unsupported("constant memory holds 64 KiB");
    }
  }

  void run(cudaStream_t stream) {
    enqueue(stream);
    wait(stream);
  }

  void enqueue(cudaStream_t stream) const {
    const std::scoped_lock lock(turns_->mutex);
    const cudaEvent_t ended = turns_->last_job_ended.handle();
    // Only as an external event does it order a graph with work outside that graph.
    const bool external = is_capturing(stream);
    STRATBENCH_CHECK(cudaStreamWaitEvent(stream, ended, external ? cudaEventWaitExternal : 0));
    STRATBENCH_CHECK(cudaMemcpyToSymbolAsync(constant_table, job_.table, job_.padded_bytes(), 0,
                                             cudaMemcpyDeviceToDevice, stream));
    enqueue_all(read_constant, job_, 0, stream);
    STRATBENCH_CHECK(
        cudaEventRecordWithFlags(ended, stream, external ? cudaEventRecordExternal : 0));
  }

  void rebind(const Job& job) { job_.rebind(job); }

 private:
  Job job_;
  std::shared_ptr<ConstantTurns> turns_ = ConstantTurns::of_current_device();
};

}  // namespace stratbench::staging
