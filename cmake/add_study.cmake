# stratbench_add_study(NAME SOURCES file... [PATTERN folder])
#
# Builds bin/stratbench-NAME. PATTERN is the folder of strategies that it races, if any. The text of
# those strategies and of SOURCES goes into the binary, and from there into its results. So does a
# hash of all that, and of every header that it includes from outside the toolkit and the system.
function(stratbench_add_study name)
  cmake_parse_arguments(PARSE_ARGV 1 study "" "PATTERN" "SOURCES")
  cmake_path(GET CMAKE_CURRENT_FUNCTION_LIST_DIR PARENT_PATH home)
  set(strategies "${home}/strategies")
  set(bench "${home}/bench")

  file(GLOB_RECURSE hashed CONFIGURE_DEPENDS "${strategies}/core/*" "${bench}/harness/*"
    "${bench}/check/*" "${bench}/race/*")
  set(shown "")
  if(study_PATTERN)
    file(GLOB shown CONFIGURE_DEPENDS "${strategies}/${study_PATTERN}/*")
    file(GLOB workload CONFIGURE_DEPENDS "${bench}/${study_PATTERN}/*")
    list(APPEND hashed ${workload})
  endif()
  foreach(source IN LISTS study_SOURCES)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    if(source MATCHES "\\.(o|a|so)$")
      list(APPEND hashed "${source}")
    elseif(NOT source IN_LIST hashed)
      list(APPEND shown "${source}")
    endif()
  endforeach()

  set(generated "${CMAKE_CURRENT_BINARY_DIR}/${name}_sources.cpp")
  set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embed_sources.cmake")
  set(target stratbench-${name})
  set(foreign ${CUDAToolkit_INCLUDE_DIRS} ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES}
    ${CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES})
  if(TARGET nlohmann_json::nlohmann_json)
    list(APPEND foreign
      "$<TARGET_PROPERTY:nlohmann_json::nlohmann_json,INTERFACE_INCLUDE_DIRECTORIES>")
  endif()
  add_custom_command(OUTPUT "${generated}"
    COMMAND "${CMAKE_COMMAND}" "-DOUTPUT=${generated}" "-DSTRATEGIES=${strategies}"
            "-DSHOWN=${shown}" "-DHASHED=${hashed}" "-DFOREIGN=${foreign}"
            "-DFOLDERS=$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>"
            "-DFLAGS=${CMAKE_CUDA_FLAGS} ${CMAKE_CXX_FLAGS}" -P "${script}"
    DEPENDS ${shown} ${hashed} "${script}" DEPFILE "${generated}.d" VERBATIM)

  add_executable(${target} ${study_SOURCES} "${generated}")
  target_link_libraries(${target} PRIVATE stratbench::bench)
  set_target_properties(${target} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/bin" INSTALL_RPATH_USE_LINK_PATH ON)

  # A CPU row built for the oldest processor would be a weak rival.
  if(NOT DEFINED STRATBENCH_CPU)
    set(STRATBENCH_CPU native)
  endif()
  if(STRATBENCH_CPU)
    target_compile_options(${target} PRIVATE
      "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-march=${STRATBENCH_CPU}>")
    # Left to themselves, compilers use only half of each AVX-512 register.
    if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
      target_compile_options(${target} PRIVATE
        "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-mprefer-vector-width=512>")
    endif()
  endif()
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-fno-math-errno>")
endfunction()
