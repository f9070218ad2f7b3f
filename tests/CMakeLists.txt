include(programs.cmake)

# A study that only the tests run. Like an example, it is not in bin.
function(add_test_study name)
  stratbench_add_study(${name} SOURCES ${ARGN})
  set_target_properties(stratbench-${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  stratbench_warn(stratbench-${name})
endfunction()

function(add_test_program name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE stratbench::strategies)
  stratbench_warn(${name})
endfunction()

# Sends these calls of a program to its own __wrap_ functions.
function(redirect target)
  foreach(call IN LISTS ARGN)
    target_link_options(${target} PRIVATE "$<HOST_LINK:LINKER:--wrap=${call}>")
  endforeach()
endfunction()

set(mocked_calls cudaDriverGetVersion cudaGetDeviceCount cudaSetDevice cudaGetDevice
  cudaDeviceGetAttribute cudaFuncGetAttributes)

# Each folder adds to this the GoogleTest files that need no GPU.
add_test_program(host_tests)
target_link_libraries(host_tests PRIVATE stratbench::bench GTest::gtest_main)
add_test(NAME host_tests COMMAND host_tests --gtest_brief=1)

add_subdirectory(strategies)
add_subdirectory(bench/harness)
add_subdirectory(bench/check)
add_subdirectory(bench/race)
add_subdirectory(bench/studies)
add_subdirectory(bench/trace)
stratbench_unite_cuda_sources(host_tests)

get_directory_property(examples DIRECTORY ../examples BUILDSYSTEM_TARGETS)
foreach(example IN LISTS examples)
  stratbench_warn(${example})
endforeach()

write_list_of_programs()

stratbench_find_python(python dependencies test)
add_test(NAME python_tests WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
  COMMAND "${python}" -m pytest -q --numprocesses=auto --maxprocesses=8 --dist=loadgroup
          -m "not alone")
# Beside other processes, times are bent, and the sanitizer is slow and unreliable.
add_test(NAME python_tests_alone WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
  COMMAND "${python}" -m pytest -q -m alone)
set_tests_properties(python_tests python_tests_alone PROPERTIES TIMEOUT 3600 RUN_SERIAL ON
  ENVIRONMENT "STRATBENCH_BUILD=${PROJECT_BINARY_DIR}")
