// A thread of the tracer's own, which must not take a signal that was meant for the program.
#pragma once

#include <csignal>
#include <thread>

namespace stratbench::trace {

template <class Work>
void start_quiet_thread(Work work) {
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  std::thread(work).detach();
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

}  // namespace stratbench::trace
