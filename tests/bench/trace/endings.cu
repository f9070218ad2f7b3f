// A loop of launches and waits for so many seconds, and then one of the ways in which a process
// ends.
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstdio>
#include <string>

__global__ void count(int* passes) { ++*passes; }

int main(int /*argc*/, char** argv) {
  const std::string ending = argv[1];
  int* passes = nullptr;
  if (cudaMalloc(&passes, sizeof(int)) != cudaSuccess) return 1;
  const auto end =
      std::chrono::steady_clock::now() + std::chrono::duration<double>(std::stod(argv[2]));
  int made = 0;
  for (; std::chrono::steady_clock::now() < end; ++made) {
    count<<<1, 1>>>(passes);
    cudaDeviceSynchronize();
  }
  std::printf("%d\n", made);
  std::fflush(stdout);
  if (ending == "_exit") _exit(7);
  if (ending == "crash") std::raise(SIGSEGV);
  if (ending == "reset") cudaDeviceReset();
  if (ending == "fork" && fork() == 0) return 0;
  return 0;
}
