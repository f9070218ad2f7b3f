// Another user of the GPU. It says when it is there, and stays until its input ends. With an
// argument, it takes all the memory too.
#include <cuda_runtime.h>

#include <cstdio>

int main(int argc, char**) {
  if (cudaFree(nullptr) != cudaSuccess) return 1;
  for (size_t bytes = size_t{1} << 36U; argc > 1 && bytes >= size_t{1} << 20U;) {
    void* memory = nullptr;
    if (cudaMalloc(&memory, bytes) != cudaSuccess) bytes /= 2;
  }
  std::puts("here");
  std::fflush(stdout);
  std::getchar();
}
