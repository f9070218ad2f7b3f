// constant: the table is copied to constant memory once per job.
//
// The constant cache serves one address at a time. A warp that reads 32 different entries is served
// 32 times over, and the cache nearest the cores holds only a few KiB.
//
// It pays at best for a small table of which all lanes read the same entry, and L1 serves that well
// too.
#pragma once

#include <stratbench/staging/constant_slice.cuh>
#include <stratbench/staging/job.cuh>

namespace stratbench::staging {

static __constant__ uint32_t constant_table[kConstantEntries];

static __global__ void read_constant(Job job, int launch, uint32_t first) {
  const uint32_t* const table = constant_table + first;
  add_lookups(job, launch, [=](uint32_t index) { return table[index]; });
}

class Constant {
 public:
  static constexpr Info info{"constant", "Constant memory"};

  explicit Constant(const Job& job) : job_(job), slice_(job.padded_bytes() / sizeof(uint32_t)) {}

  void run(cudaStream_t stream) {
    enqueue(stream);
    wait(stream);
  }

  void enqueue(cudaStream_t stream) const {
    slice_.use(stream, [&] {
      STRATBENCH_CHECK(cudaMemcpyToSymbolAsync(constant_table, job_.table, job_.padded_bytes(),
                                               slice_.first() * sizeof(uint32_t),
                                               cudaMemcpyDeviceToDevice, stream));
      enqueue_all(read_constant, job_, 0, stream, slice_.first());
    });
  }

  void rebind(const Job& job) { job_.rebind(job); }

 private:
  Job job_;
  ConstantSlice slice_;
};

}  // namespace stratbench::staging
