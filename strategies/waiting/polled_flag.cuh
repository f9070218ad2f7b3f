// polled_flag: the host spins on a word of mapped memory, which the kernel writes last.
//
// It sees the word a microsecond or two before the driver would report the kernel's end.
//
// It pays when the kernel is very short, and all that the host needs is in that word.
#pragma once

#include <stratbench/waiting/job.cuh>

namespace stratbench::waiting {

struct PolledFlag : Launcher {
  static constexpr Info info{"polled_flag", "Polling a flag in mapped memory", needs::nothing,
                             gives_up::idle_core};
  using Launcher::Launcher;

  void run(cudaStream_t stream) {
    launch_work(stream);
    spin_until([&] { return has_finished(); }, stream);
  }
};

}  // namespace stratbench::waiting
