// constant: the table is copied to constant memory once a job.
//
// The constant cache serves one address at a time. A warp that reads 32 different entries is served
// 32 times over, and the cache nearest the cores holds only a few KiB.
//
// Pays at best for a small table of which all lanes read the same entry, and L1 serves that well
// too.
#pragma once

#include <stratbench/staging/job.cuh>

namespace stratbench::staging {

static __constant__ uint32_t constant_table[16384];

static __global__ void read_constant(Job job, int launch) {
  add_lookups(job, launch, [](uint32_t index) { return constant_table[index]; });
}

class Constant {
 public:
  static constexpr Info info{"constant", "Copied to constant memory once a job"};

  explicit Constant(const Job& job) : job_(job) {
    if (job.padded_bytes() > sizeof constant_table) {
      throw Unsupported("constant memory holds 64 KiB");
    }
  }

  void run(cudaStream_t stream) {
    STRATBENCH_CHECK(cudaMemcpyToSymbolAsync(constant_table, job_.table, job_.padded_bytes(), 0,
                                             cudaMemcpyDeviceToDevice, stream));
    launch_all(read_constant, job_, 0, stream);
  }

 private:
  Job job_;
};

}  // namespace stratbench::staging
