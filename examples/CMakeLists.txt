# Built with the tests. On its own, it uses an installed stratbench:
#   cmake -S examples -B build-examples -DCMAKE_PREFIX_PATH=PREFIX -DCMAKE_BUILD_TYPE=Release
cmake_minimum_required(VERSION 3.25)
project(stratbench_examples LANGUAGES CXX CUDA)
if(PROJECT_IS_TOP_LEVEL)
  find_package(stratbench REQUIRED)
endif()

stratbench_add_study(jacobi SOURCES jacobi/jacobi.cu PATTERN reduce_loop)
stratbench_add_study(kmeans SOURCES kmeans/kmeans.cu PATTERN reduce_loop)
stratbench_add_study(metropolis SOURCES metropolis/metropolis.cu PATTERN event_loop)
stratbench_add_study(neighbour_pairs SOURCES neighbour_pairs/neighbour_pairs.cu PATTERN compaction)

# These four need no project: `stratbench run FILE.cu` builds them too.
foreach(race fused_or_not stencil loop_ladder append_or_select)
  stratbench_add_study(${race} SOURCES ${race}/${race}.cu)
endforeach()
target_link_libraries(stratbench-fused_or_not PRIVATE CUDA::cublas)

# `stratbench run --source main.cu` moves a program's own main aside in the same way. This race needs
# its --input, so it does not share the others' prefix.
stratbench_add_study(as_it_is SOURCES as_it_is/race.cu as_it_is/main.cu as_it_is/blur.cu)
set_source_files_properties(as_it_is/main.cu PROPERTIES COMPILE_DEFINITIONS main=main_of_blur)
set_target_properties(stratbench-as_it_is PROPERTIES OUTPUT_NAME race_as_it_is)

add_executable(plain_program plain_program/plain_program.cu)
target_link_libraries(plain_program PRIVATE stratbench::strategies)

# Not in bin, where `stratbench run` would take them for built-in studies.
set_target_properties(stratbench-jacobi stratbench-metropolis stratbench-neighbour_pairs plain_program
  stratbench-kmeans stratbench-fused_or_not stratbench-stencil stratbench-loop_ladder
  stratbench-append_or_select stratbench-as_it_is
  PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

# Slow programs for `stratbench diagnose`, which names their lines if they are built with -g.
file(GLOB slow_programs CONFIGURE_DEPENDS diagnose/*.cu diagnose/trial/*.cu)
foreach(source IN LISTS slow_programs)
  cmake_path(GET source STEM name)
  add_executable(${name} "${source}")
  target_link_libraries(${name} PRIVATE stratbench::strategies)
  target_compile_options(${name} PRIVATE -g)
endforeach()
target_link_libraries(power_iteration PRIVATE CUDA::cublas)
target_link_libraries(matrix_chain PRIVATE CUDA::cublas)
