// packed: a kernel packs the pieces into one device buffer, and one copy takes that to the host.
//
// Packing runs at the device's bandwidth, so it adds a launch and a few percent to the copy.
//
// It pays for many pieces and many MiB, where the copy engine is a little quicker than mapped
// stores.
#pragma once

#include <stratbench/batching/gather_kernel.cuh>

namespace stratbench::batching {

class Packed {
 public:
  static constexpr Info info =
      as_rival({"packed", "A kernel that packs the pieces, then one copy"});

  explicit Packed(const Job& job)
      : host_(downloads_only(job).host),
        packed_(job.pieces.size() * job.piece_bytes),
        gather_(job, packed_.data()) {}

  void run(cudaStream_t stream) {
    enqueue(stream);
    wait(stream);
  }

  void enqueue(cudaStream_t stream) const {
    gather_.enqueue(stream);
    copy_async(host_, packed_.data(), packed_.size(), stream);
  }

  void rebind(const Job& job) {
    gather_.rebind(downloads_only(job), packed_.data());
    host_ = job.host;
  }

 private:
  static const Job& downloads_only(const Job& job) {
    if (job.is_upload()) throw Unsupported("it is for downloads; see packed_on_host");
    return job;
  }

  char* host_;
  DeviceBuffer<char> packed_;
  Gather gather_;
};

}  // namespace stratbench::batching
