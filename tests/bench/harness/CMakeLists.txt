target_sources(host_tests PRIVATE conditions_test.cpp forecast_test.cpp median_test.cpp
  numbers_test.cpp)

add_test_study(faulty faulty/study.cu)
add_test_study(simulated simulated/study.cpp)
add_test_study(forgetful forgetful/study.cu)
add_subdirectory(debug)
add_test_program(gpu_neighbour gpu_neighbour.cu)

add_library(mock_nvml SHARED mock_nvml.cpp)
set_target_properties(mock_nvml PROPERTIES OUTPUT_NAME nvidia-ml SOVERSION 1
  LIBRARY_OUTPUT_DIRECTORY mock_nvml)

function(redirect target)
  foreach(call IN LISTS ARGN)
    target_link_options(${target} PRIVATE "$<HOST_LINK:LINKER:--wrap=${call}>")
  endforeach()
endfunction()

add_test_study(refused refused/study.cpp mock_runtime.cpp)
redirect(stratbench-refused cudaDriverGetVersion cudaGetDeviceCount cudaSetDevice cudaGetDevice
  cudaDeviceGetAttribute cudaFuncGetAttributes)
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
