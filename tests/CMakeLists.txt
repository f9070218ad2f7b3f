add_executable(host_tests cpp/numbers_test.cpp cpp/fasta_test.cpp cpp/core_test.cpp
  ../bench/reduce_loop/alignment.cpp)
add_executable(gpu_tests cpp/gpu_main.cpp cpp/compaction_test.cu cpp/event_loop_test.cu)
foreach(program host_tests gpu_tests)
  target_link_libraries(${program} PRIVATE stratbench::bench GTest::gtest)
  add_test(NAME ${program} COMMAND ${program} --gtest_brief=1)
endforeach()
target_link_libraries(host_tests PRIVATE GTest::gtest_main)
set_tests_properties(gpu_tests PROPERTIES SKIP_RETURN_CODE 77)

add_executable(registers_alone registers_alone.cu)
target_link_libraries(registers_alone PRIVATE stratbench::strategies)

stratbench_add_study(faulty SOURCES faulty/study.cu)
set_target_properties(stratbench-faulty PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

foreach(target host_tests gpu_tests registers_alone stratbench-faulty plain_program
    stratbench-jacobi stratbench-metropolis stratbench-neighbour_pairs)
  stratbench_warn(${target})
endforeach()

stratbench_find_python(python dependencies test)
add_test(NAME python_tests WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
  COMMAND "${python}" -m pytest -q --numprocesses=auto --maxprocesses=8 --dist=loadgroup
          --ignore=tests/test_sanitizer.py)
# Alone on the GPU: beside other processes, the sanitizer is slow and unreliable.
add_test(NAME sanitizer_tests WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
  COMMAND "${python}" -m pytest -q tests/test_sanitizer.py)
set_tests_properties(python_tests sanitizer_tests PROPERTIES TIMEOUT 3600 RUN_SERIAL ON
  ENVIRONMENT "STRATBENCH_BUILD=${PROJECT_BINARY_DIR}")
