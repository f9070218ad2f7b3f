// The job of transfer: get some bytes across the link, once.
//
// A strategy either uses the caller's ordinary buffer, or offers memory of its own for the caller
// to work in. `host()` and `device()` say where the bytes are on each side.
// A strategy serves one thread and one stream at a time, on the device that it was constructed on.
#pragma once

#include <stratbench/core/buffer.hpp>
#include <stratbench/core/strategy.hpp>
#include <stratbench/core/stream.hpp>

#include <cstddef>

namespace stratbench::transfer {

enum class Direction { to_host, to_device };

constexpr Direction opposite(Direction direction) {
  return direction == Direction::to_host ? Direction::to_device : Direction::to_host;
}

struct Job {
  char* host;    ///< Ordinary, pageable memory.
  char* device;  ///< Aligned to 16 bytes.
  size_t bytes;
  Direction direction;

  [[nodiscard]] char* from() const { return direction == Direction::to_host ? device : host; }
  [[nodiscard]] char* to() const { return direction == Direction::to_host ? host : device; }
};

/// One cudaMemcpyAsync between the job's two sides, and a wait.
class PlainCopy {
 public:
  explicit PlainCopy(const Job& job) : job_(job) {}

  [[nodiscard]] char* host() const { return job_.host; }
  [[nodiscard]] char* device() const { return job_.device; }

  void run(cudaStream_t stream) {
    copy_async(job_.to(), job_.from(), job_.bytes, stream);
    wait(stream);
  }

  void rebind(const Job& job) {
    require_same_sizes(job.bytes == job_.bytes && job.direction == job_.direction);
    job_ = job;
  }

  /// Later runs copy the other way, between the same two sides.
  void reverse() { job_.direction = opposite(job_.direction); }

 protected:
  /// For a strategy whose host side is memory of its own.
  void rebind_device(const Job& job) { rebind({job_.host, job.device, job.bytes, job.direction}); }

  Job job_;
};

/// The same, with the host's side in special memory that the strategy owns.
template <Memory Kind>
class CopyThrough : public PlainCopy {
 public:
  explicit CopyThrough(const Job& job) : PlainCopy(job), memory_(job.bytes) {
    job_.host = memory_.data();
  }

  void rebind(const Job& job) { rebind_device(job); }

 private:
  Buffer<char, Kind> memory_;
};

}  // namespace stratbench::transfer
