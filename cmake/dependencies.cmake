# Each library comes from the first of these that has it: the system, the distribution's package
# unpacked into the build folder, and GitHub. GitHub is last because most clusters cannot reach it.
include(FetchContent)
include("${CMAKE_CURRENT_LIST_DIR}/packages.cmake")

find_package(CUDAToolkit 12.4 REQUIRED GLOBAL)
find_package(Threads REQUIRED GLOBAL)

# Makes `target` exist, or adds `package` to `missing_packages`.
function(stratbench_find_library name version target package repository tag)
  if(TARGET ${target})
    return()
  endif()
  set(url "https://github.com/${repository}.git")
  string(TOUPPER ${name} upper)
  string(TOLOWER ${name} lower)
  if(NOT FETCHCONTENT_SOURCE_DIR_${upper})
    find_package(${name} ${version} QUIET GLOBAL)
    if(${name}_FOUND)
      return()
    endif()

    stratbench_unpack_package(root ${package})
    if(root)
      set(CMAKE_DISABLE_FIND_PACKAGE_${name} OFF)
      find_package(${name} ${version} QUIET GLOBAL PATHS "${root}/usr" NO_DEFAULT_PATH)
      if(${name}_FOUND)
        return()
      endif()
    endif()

    # FetchContent would try for minutes, and then fail with a page of its own.
    if(NOT EXISTS "${FETCHCONTENT_BASE_DIR}/${lower}-src/CMakeLists.txt")
      execute_process(COMMAND git ls-remote --exit-code "${url}" ${tag} TIMEOUT 15
        RESULT_VARIABLE unreachable OUTPUT_QUIET ERROR_QUIET)
      if(unreachable)
        set(missing_packages ${missing_packages} ${package} PARENT_SCOPE)
        return()
      endif()
    endif()
  endif()
  FetchContent_Declare(${name} SYSTEM GIT_REPOSITORY "${url}" GIT_TAG ${tag} GIT_SHALLOW ON)
  FetchContent_MakeAvailable(${name})
endfunction()

set(missing_packages "")
set(python_lists dependencies)
if(STRATBENCH_BENCH)
  set(BENCHMARK_ENABLE_TESTING OFF)
  set(BENCHMARK_ENABLE_WERROR OFF)
  set(BENCHMARK_INSTALL_DOCS OFF)
  stratbench_find_library(benchmark 1.7 benchmark::benchmark libbenchmark-dev google/benchmark v1.9.1)
  stratbench_find_library(nlohmann_json 3.10 nlohmann_json::nlohmann_json nlohmann-json3-dev
    nlohmann/json v3.11.3)
endif()
if(STRATBENCH_TESTS)
  set(INSTALL_GTEST OFF)
  stratbench_find_library(GTest "" GTest::gtest libgtest-dev google/googletest v1.15.2)
  list(APPEND python_lists test)
endif()

# Python's packages are named in the same message, to spare a second trip to the administrator.
if(missing_packages)
  if(STRATBENCH_PYTHON)
    find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
    stratbench_missing_python_packages(missing_requirements "${Python3_EXECUTABLE}" ${python_lists})
  endif()
  stratbench_ask_to_install("neither apt nor GitHub could supply them"
    APT ${missing_packages} PYTHON ${missing_requirements})
endif()
