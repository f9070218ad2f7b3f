# The built-in studies. A study is the folder bench/NAME and the folder strategies/NAME. If it
# needs more, its bench/NAME/study.cmake sets `libraries` or `borrowed_sources`.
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
  # The command sets a study's own variable, when a point first needs those types.
  if(NOT STRATBENCH_RARE_TYPES AND NOT STRATBENCH_RARE_TYPES_OF_${study})
    list(FILTER sources EXCLUDE REGEX "/rare_types\\.cu$")
  endif()
  set(borrowed_sources "")
  set(libraries "")
  include(bench/${study}/study.cmake OPTIONAL)
  stratbench_add_study(${study} SOURCES ${sources} ${borrowed_sources} PATTERN ${study})
  target_link_libraries(stratbench-${study} PRIVATE ${libraries})
  stratbench_warn(stratbench-${study})
  stratbench_unite_cuda_sources(stratbench-${study})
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
