// The registers of nested_loop's kernels in a program with no relocatable device code at all.
// test_studies.py compares them with the study's, which links dynamic_parallelism.
#include <stratbench/nested_loop/all_parallel.cuh>
#include <stratbench/nested_loop/cooperative.cuh>
#include <stratbench/nested_loop/single_block.cuh>
#include <stratbench/nested_loop/single_thread.cuh>
#include <stratbench/nested_loop/split_kernels.cuh>

#include <cstdio>

using namespace stratbench;
using namespace stratbench::nested_loop;

template <class... Strategies>
void print_registers() {
  (std::printf("%s %d\n", Strategies::info.name,
               kernel_use(Strategies::loop_kernel(), kWarp).registers),
   ...);
}

int main() { print_registers<SingleThread, SplitKernels, SingleBlock, Cooperative, AllParallel>(); }
