# What `stratbench diagnose` runs: the tracer, and the program that measures the prices. They lie in
# libexec, beside bin. A toolkit without CUPTI builds neither.
add_custom_target(stratbench_diagnose)
if(NOT TARGET CUDA::cupti)
  return()
endif()

file(GLOB tracer_sources CONFIGURE_DEPENDS bench/trace/*.cpp)
add_library(stratbench_tracer SHARED ${tracer_sources})
target_link_libraries(stratbench_tracer PRIVATE CUDA::cupti Threads::Threads ${CMAKE_DL_LIBS})
target_compile_features(stratbench_tracer PRIVATE cxx_std_17)
# The traced program may have loaded an older C++ library, as those of conda do.
target_link_options(stratbench_tracer PRIVATE -static-libstdc++ LINKER:--exclude-libs,ALL)
set_target_properties(stratbench_tracer PROPERTIES CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON INSTALL_RPATH_USE_LINK_PATH ON)

add_executable(stratbench_prices bench/prices/prices.cu)
target_link_libraries(stratbench_prices PRIVATE stratbench::strategies)

foreach(target stratbench_tracer stratbench_prices)
  add_dependencies(stratbench_diagnose ${target})
  target_include_directories(${target} PRIVATE "${include_root}/bench")
  set_target_properties(${target} PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/libexec/stratbench"
    RUNTIME_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/libexec/stratbench")
  stratbench_warn(${target})
  if(PROJECT_IS_TOP_LEVEL)
    install(TARGETS ${target} DESTINATION libexec/stratbench)
  else()
    set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
endforeach()
