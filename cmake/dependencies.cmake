# Each library is taken from the system if it is there, and else fetched at a pinned version.
include(FetchContent)

find_package(CUDAToolkit 12.4 REQUIRED GLOBAL)
find_package(Threads REQUIRED GLOBAL)

if(STRATBENCH_BENCH)
  set(BENCHMARK_ENABLE_TESTING OFF)
  set(BENCHMARK_ENABLE_WERROR OFF)
  set(BENCHMARK_INSTALL_DOCS OFF)
  FetchContent_Declare(benchmark SYSTEM
    GIT_REPOSITORY https://github.com/google/benchmark.git GIT_TAG v1.9.1 GIT_SHALLOW ON
    FIND_PACKAGE_ARGS 1.7 GLOBAL)
  FetchContent_Declare(nlohmann_json SYSTEM
    GIT_REPOSITORY https://github.com/nlohmann/json.git GIT_TAG v3.11.3 GIT_SHALLOW ON
    FIND_PACKAGE_ARGS 3.10 GLOBAL)
  FetchContent_MakeAvailable(benchmark nlohmann_json)
endif()

if(STRATBENCH_TESTS)
  set(INSTALL_GTEST OFF)
  FetchContent_Declare(GTest SYSTEM
    GIT_REPOSITORY https://github.com/google/googletest.git GIT_TAG v1.15.2 GIT_SHALLOW ON
    FIND_PACKAGE_ARGS GLOBAL)
  FetchContent_MakeAvailable(GTest)
endif()
