target_sources(host_tests PRIVATE cgroup_test.cpp core_test.cpp direct_method_test.cu
  single_reduction_test.cu "${PROJECT_SOURCE_DIR}/bench/solver_loop/sparse_matrix.cpp")

function(add_gpu_tests name)
  add_test_program(${name} gpu_main.cpp ${ARGN})
  target_link_libraries(${name} PRIVATE stratbench::bench GTest::gtest)
  set_target_properties(${name} PROPERTIES CUDA_RESOLVE_DEVICE_SYMBOLS OFF)
  add_test(NAME ${name} COMMAND ${name} --gtest_brief=1)
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
endfunction()

add_gpu_tests(gpu_tests compaction_test.cu event_loop_test.cu shipped_patterns_test.cu
  shipped_loops_test.cu shipped_copies_test.cu step_loop_test.cu)
if("nested_loop" IN_LIST studies)
  target_sources(gpu_tests PRIVATE shipped_kernels_test.cu)
  target_link_libraries(gpu_tests PRIVATE nested_loop_relocatable CUDA::cublas)
endif()
if(CUDAToolkit_VERSION VERSION_GREATER_EQUAL 13)
  target_sources(gpu_tests PRIVATE batch_order_test.cu)
  redirect(gpu_tests cudaMemcpyBatchAsync)
endif()
stratbench_unite_cuda_sources(gpu_tests)
# Each relocatable library holds the device runtime, so no program can link two of them.
if("launches" IN_LIST studies)
  add_gpu_tests(gpu_launches_tests shipped_launches_test.cu)
  target_link_libraries(gpu_launches_tests PRIVATE launches_relocatable)
endif()

add_subdirectory(emulator)
