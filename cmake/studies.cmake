# The built-in studies. A study is the folder bench/NAME and the folder strategies/NAME.
file(GLOB all_studies RELATIVE "${PROJECT_SOURCE_DIR}/bench" CONFIGURE_DEPENDS bench/*/study.cu)
list(TRANSFORM all_studies REPLACE "/study.cu" "")
if(STRATBENCH_STUDIES STREQUAL "all")
  set(studies ${all_studies})
else()
  string(REPLACE "," ";" studies "${STRATBENCH_STUDIES}")
endif()

# A binary left from an earlier choice of studies would go stale, and `run` would still measure it.
foreach(study IN LISTS all_studies)
  if(PROJECT_IS_TOP_LEVEL AND NOT study IN_LIST studies)
    file(REMOVE "${CMAKE_BINARY_DIR}/bin/stratbench-${study}")
  endif()
endforeach()

set(study_targets "")
foreach(study IN LISTS studies)
  if(NOT study IN_LIST all_studies)
    message(FATAL_ERROR "STRATBENCH_STUDIES: there is no study '${study}'; choose from ${all_studies}")
  endif()
  file(GLOB sources CONFIGURE_DEPENDS bench/${study}/*.cu bench/${study}/*.cpp)
  stratbench_add_study(${study} SOURCES ${sources} PATTERN ${study})
  stratbench_warn(stratbench-${study})
  list(APPEND study_targets stratbench-${study})

  # Strategies are headers, except those that launch kernels from kernels. Relocatable device code
  # would change the other strategies' kernels, so it is device-linked in a library of its own.
  file(GLOB relocatable CONFIGURE_DEPENDS strategies/${study}/*.cu)
  if(relocatable)
    add_library(${study}_relocatable STATIC ${relocatable})
    set_target_properties(${study}_relocatable PROPERTIES
      CUDA_SEPARABLE_COMPILATION ON CUDA_RESOLVE_DEVICE_SYMBOLS ON)
    target_link_libraries(${study}_relocatable PRIVATE stratbench::strategies)
    stratbench_warn(${study}_relocatable)
    target_link_libraries(stratbench-${study} PRIVATE ${study}_relocatable)
    set_target_properties(stratbench-${study} PROPERTIES CUDA_RESOLVE_DEVICE_SYMBOLS OFF)
  endif()
endforeach()

if("event_loop" IN_LIST studies)
  target_link_libraries(stratbench-event_loop PRIVATE nlohmann_json::nlohmann_json)
endif()
if("ensemble" IN_LIST studies)
  target_sources(stratbench-ensemble PRIVATE
    bench/reduce_loop/alignment.cpp bench/reduce_loop/f84_model.cpp)
endif()
if("solver_loop" IN_LIST studies)
  target_link_libraries(stratbench-solver_loop PRIVATE CUDA::cublas CUDA::cusparse)
endif()
if("fusion" IN_LIST studies)
  target_link_libraries(stratbench-fusion PRIVATE CUDA::cublas)
endif()
