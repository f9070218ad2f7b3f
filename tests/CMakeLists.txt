include(programs.cmake)

add_executable(host_tests cpp/numbers_test.cpp cpp/fasta_test.cpp cpp/core_test.cpp
  cpp/conditions_test.cpp cpp/median_test.cpp cpp/direct_method_test.cu cpp/dense_check_test.cu
  cpp/cgroup_test.cpp cpp/forecast_test.cpp cpp/matrix_market_test.cpp cpp/older_names_test.cpp
  ../bench/reduce_loop/alignment.cpp ../bench/solver_loop/matrix_market.cpp)
add_executable(gpu_tests cpp/gpu_main.cpp cpp/compaction_test.cu cpp/event_loop_test.cu
  cpp/shipped_patterns_test.cu cpp/shipped_loops_test.cu cpp/shipped_copies_test.cu)
if(TARGET nested_loop_relocatable)
  target_sources(gpu_tests PRIVATE cpp/shipped_kernels_test.cu)
  target_link_libraries(gpu_tests PRIVATE nested_loop_relocatable CUDA::cublas)
endif()
set(gpu_programs gpu_tests)
# Each relocatable library holds the device runtime, so no program can link two of them.
if(TARGET launches_relocatable)
  add_executable(gpu_launches_tests cpp/gpu_main.cpp cpp/shipped_launches_test.cu)
  target_link_libraries(gpu_launches_tests PRIVATE launches_relocatable)
  list(APPEND gpu_programs gpu_launches_tests)
endif()
set_target_properties(${gpu_programs} PROPERTIES CUDA_RESOLVE_DEVICE_SYMBOLS OFF)
foreach(program host_tests ${gpu_programs})
  target_sources(${program} PRIVATE cpp/no_sources.cpp)
  target_link_libraries(${program} PRIVATE stratbench::bench GTest::gtest)
  add_test(NAME ${program} COMMAND ${program} --gtest_brief=1)
endforeach()
target_link_libraries(host_tests PRIVATE GTest::gtest_main)
set_tests_properties(${gpu_programs} PROPERTIES SKIP_RETURN_CODE 77)

add_subdirectory(emulator)

foreach(program registers_alone gpu_neighbour)
  add_executable(${program} ${program}.cu)
  target_link_libraries(${program} PRIVATE stratbench::strategies)
endforeach()

add_library(mock_nvml SHARED mock_nvml.cpp)
set_target_properties(mock_nvml PROPERTIES OUTPUT_NAME nvidia-ml SOVERSION 1
  LIBRARY_OUTPUT_DIRECTORY mock_nvml)

stratbench_add_study(faulty SOURCES faulty/study.cu)
stratbench_add_study(simulated SOURCES simulated/study.cpp)
stratbench_add_study(forgetful SOURCES forgetful/study.cu)
stratbench_add_study(slips SOURCES slips/race.cu)
stratbench_add_study(wide SOURCES wide/study.cu)
stratbench_add_study(refused SOURCES refused/study.cpp mock_runtime.cpp)
foreach(call cudaDriverGetVersion cudaGetDeviceCount cudaSetDevice cudaGetDevice
    cudaDeviceGetAttribute cudaFuncGetAttributes)
  target_link_options(stratbench-refused PRIVATE "$<HOST_LINK:LINKER:--wrap=${call}>")
endforeach()
foreach(study reduce_loop transfer)
  if(NOT study IN_LIST studies)
    leave_out(refused_${study} "STRATBENCH_STUDIES lacks its study")
    continue()
  endif()
  add_executable(refused_${study} refuse_calls.cpp $<TARGET_OBJECTS:stratbench-${study}>)
  add_dependencies(refused_${study} stratbench-${study})
  target_link_libraries(refused_${study} PRIVATE stratbench::bench)
  foreach(call cudaLaunchKernelExC cudaGraphConditionalHandleCreate cudaMemPrefetchAsync
      cudaHostRegister)
    target_link_options(refused_${study} PRIVATE "$<HOST_LINK:LINKER:--wrap=${call}>")
  endforeach()
endforeach()
add_subdirectory(debug)
set(test_studies stratbench-faulty stratbench-simulated stratbench-forgetful stratbench-slips
  stratbench-wide stratbench-refused stratbench-debug)
set_target_properties(${test_studies} PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

foreach(target host_tests ${gpu_programs} registers_alone gpu_neighbour ${test_studies} plain_program
    stratbench-jacobi stratbench-metropolis stratbench-neighbour_pairs stratbench-fused_or_not
    stratbench-stencil stratbench-loop_ladder stratbench-kmeans)
  stratbench_warn(${target})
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
