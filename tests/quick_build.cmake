# A toolchain file for builds whose times nobody reads. It optimises as little as will do.
set(CMAKE_CXX_FLAGS_RELEASE -DNDEBUG CACHE STRING "")
# A study that is not optimised at all would say so in every verdict.
set(CMAKE_CUDA_FLAGS_RELEASE "-O1 -DNDEBUG" CACHE STRING "")
