# The patterns' kernels, run on the CPU. Without Boost.Context this is one skipped test.
find_package(Boost QUIET CONFIG COMPONENTS context)
if(NOT TARGET Boost::context)
  add_test(NAME emulated_kernels COMMAND "${CMAKE_COMMAND}" -E echo "Skipped: no Boost.Context")
  set_tests_properties(emulated_kernels PROPERTIES SKIP_REGULAR_EXPRESSION Skipped)
  leave_out(emulated_kernels "Boost.Context is not installed")
  return()
endif()

# It does not link stratbench::strategies, which would bring the real CUDA headers.
add_library(emulator STATIC grid.cpp memory.cpp shared_memory.cpp streams.cpp)
target_include_directories(emulator PUBLIC include . "${include_root}/strategies" "${include_root}/bench")
target_compile_features(emulator PUBLIC cxx_std_17)
# Device code puns types and compares signed with unsigned, as nvcc lets it.
target_compile_options(emulator
  INTERFACE -O1 -fno-strict-aliasing -Wno-unknown-pragmas -Wno-sign-compare)
# For an `extern thread_local` inside a function, GCC would call an initialiser that does not exist.
target_compile_options(emulator INTERFACE "$<$<CXX_COMPILER_ID:GNU>:-fno-extern-tls-init>")
target_link_libraries(emulator PUBLIC Boost::context GTest::gtest_main)
stratbench_warn(emulator)

add_executable(emulated_kernels compaction_test.cpp ensemble_test.cpp event_loop_test.cpp
  reduce_loop_test.cpp solver_loop_test.cpp)
target_link_libraries(emulated_kernels PRIVATE emulator)
stratbench_warn(emulated_kernels)
add_test(NAME emulated_kernels COMMAND emulated_kernels --gtest_brief=1)
set_tests_properties(emulated_kernels PROPERTIES TIMEOUT 600)

# Builds a pattern's tests with one header spoilt, and expects them to fail.
function(plant_fault name pattern header right wrong)
  set(original "${PROJECT_SOURCE_DIR}/strategies/${header}")
  set(planted "${CMAKE_CURRENT_BINARY_DIR}/planted/${name}")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${original}")
  file(READ "${original}" text)
  string(REPLACE "${right}" "${wrong}" spoilt "${text}")
  if(spoilt STREQUAL text)
    message(WARNING "The fault ${name} has to be planted anew: ${header} has changed")
  endif()
  file(CONFIGURE OUTPUT "${planted}/stratbench/${header}" CONTENT "@spoilt@" @ONLY)

  add_executable(${name} ${pattern}_test.cpp)
  target_include_directories(${name} BEFORE PRIVATE "${planted}")
  target_link_libraries(${name} PRIVATE emulator)
  set_target_properties(${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  # The failures that it prints would alarm a reader of the log.
  add_test(NAME emulator_finds_${name}
    COMMAND sh -c [["$0" --gtest_fail_fast >/dev/null 2>&1; test $? = 1]] $<TARGET_FILE:${name}>)
  set_tests_properties(emulator_finds_${name} PROPERTIES TIMEOUT 600)
endfunction()

plant_fault(a_missing_barrier event_loop event_loop/step.cuh
  "state = after;\n  crew.sync();" "state = after;")
plant_fault(an_index_too_far compaction compaction/problem.cuh "if (item < end)" "if (item <= end)")
plant_fault(a_lost_tail reduce_loop reduce_loop/problem.cuh
  "for (; i < size; i += stride)" "for (; i + stride < size; i += stride)")
