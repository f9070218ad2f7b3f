# What the command loads or runs besides studies. It lies in libexec/stratbench, beside bin.

set(libexec_targets "")
function(stratbench_put_in_libexec target)
  target_include_directories(${target} PRIVATE "${include_root}/bench")
  set_target_properties(${target} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON
    LIBRARY_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/libexec/stratbench"
    RUNTIME_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/libexec/stratbench"
    CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  # A library of ours lives in another program, whose symbols it must neither take nor replace.
  target_link_options(${target} PRIVATE "$<HOST_LINK:LINKER:--exclude-libs=ALL>")
  stratbench_warn(${target})
  if(NOT PROJECT_IS_TOP_LEVEL)
    set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
  set(libexec_targets ${libexec_targets} ${target} PARENT_SCOPE)
endfunction()

# The harness, for races in Python.
file(GLOB python_sources CONFIGURE_DEPENDS bench/python/*.cpp)
add_library(stratbench_python SHARED ${python_sources})
target_link_libraries(stratbench_python PRIVATE stratbench::bench nlohmann_json::nlohmann_json)
target_compile_options(stratbench_python PRIVATE "$<$<CONFIG:Release>:-O1>")
if(NOT CMAKE_EXPORT_COMPILE_COMMANDS)
  set_target_properties(stratbench_python PROPERTIES UNITY_BUILD ON)
endif()
stratbench_put_in_libexec(stratbench_python)

# The tracer, and the program that measures the prices. A toolkit without CUPTI builds neither.
add_custom_target(stratbench_diagnose)
if(TARGET CUDA::cupti)
  file(GLOB tracer_sources CONFIGURE_DEPENDS bench/trace/*.cpp)
  add_library(stratbench_tracer SHARED ${tracer_sources})
  target_link_libraries(stratbench_tracer PRIVATE CUDA::cupti Threads::Threads ${CMAKE_DL_LIBS})
  target_compile_features(stratbench_tracer PRIVATE cxx_std_17)
  # The traced program may have loaded an older C++ library, as those of conda do.
  target_link_options(stratbench_tracer PRIVATE -static-libstdc++)
  stratbench_put_in_libexec(stratbench_tracer)

  add_executable(stratbench_prices bench/prices/prices.cu)
  target_link_libraries(stratbench_prices PRIVATE stratbench::strategies)
  stratbench_put_in_libexec(stratbench_prices)
  add_dependencies(stratbench_diagnose stratbench_tracer stratbench_prices)
endif()
