target_sources(host_tests PRIVATE conditions_test.cpp forecast_test.cpp median_test.cpp
  numbers_test.cpp parallel_test.cpp)

add_test_study(faulty faulty/study.cu)
add_test_study(simulated simulated/study.cpp made_up_clock.cpp)
add_test_study(forgetful forgetful/study.cu)
add_subdirectory(debug)
add_test_program(gpu_neighbour gpu_neighbour.cu)

add_library(mock_nvml SHARED mock_nvml.cpp)
set_target_properties(mock_nvml PROPERTIES OUTPUT_NAME nvidia-ml SOVERSION 1
  LIBRARY_OUTPUT_DIRECTORY mock_nvml)

add_test_program(nvml_tests nvml_test.cpp)
target_link_libraries(nvml_tests PRIVATE stratbench::bench GTest::gtest_main)
add_dependencies(nvml_tests mock_nvml)
add_test(NAME nvml_tests COMMAND nvml_tests --gtest_brief=1)
set_tests_properties(nvml_tests PROPERTIES ENVIRONMENT_MODIFICATION
  "LD_LIBRARY_PATH=path_list_prepend:$<TARGET_FILE_DIR:mock_nvml>")

add_test_program(tails_tests tails_test.cpp made_up_clock.cpp)
target_link_libraries(tails_tests PRIVATE stratbench::bench GTest::gtest_main)
# The harness has a wrapper of its own for cudaDeviceSynchronize, so the test replaces the call itself.
target_link_options(tails_tests PRIVATE LINKER:--allow-multiple-definition)
add_test(NAME tails_tests COMMAND tails_tests --gtest_brief=1)

add_executable(held_back hold_back_launches.cpp $<TARGET_OBJECTS:stratbench-forgetful>)
add_dependencies(held_back stratbench-forgetful)
target_link_libraries(held_back PRIVATE stratbench::bench)
redirect(held_back cudaLaunchKernelExC cudaStreamQuery)

add_test_study(refused refused/study.cpp mock_runtime.cpp)
redirect(stratbench-refused ${mocked_calls})
foreach(study reduce_loop transfer)
  if(NOT study IN_LIST studies)
    leave_out(refused_${study} "STRATBENCH_STUDIES lacks its study")
    continue()
  endif()
  add_executable(refused_${study} refuse_calls.cpp $<TARGET_OBJECTS:stratbench-${study}>)
  add_dependencies(refused_${study} stratbench-${study})
  target_link_libraries(refused_${study} PRIVATE stratbench::bench)
  redirect(refused_${study} cudaLaunchKernelExC cudaGraphConditionalHandleCreate
    cudaMemPrefetchAsync cudaHostRegister)
endforeach()
