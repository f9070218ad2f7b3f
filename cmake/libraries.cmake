# stratbench::strategies, which is headers only, and stratbench::bench, the harness.

# Links give the build tree the installed layout. The two roots are apart so that a strategy
# cannot include the harness.
set(include_root "${PROJECT_BINARY_DIR}/include")
file(MAKE_DIRECTORY "${include_root}/strategies" "${include_root}/bench/stratbench")
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/strategies" "${include_root}/strategies/stratbench" SYMBOLIC)
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/bench" "${include_root}/bench/stratbench/bench" SYMBOLIC)
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/bench/race.cuh" "${include_root}/bench/stratbench/race.cuh"
  SYMBOLIC)

add_library(stratbench_strategies INTERFACE)
add_library(stratbench::strategies ALIAS stratbench_strategies)
set_target_properties(stratbench_strategies PROPERTIES EXPORT_NAME strategies)
target_include_directories(stratbench_strategies INTERFACE
  "$<BUILD_INTERFACE:${include_root}/strategies>" "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
target_compile_features(stratbench_strategies INTERFACE cxx_std_17 cuda_std_17)
target_link_libraries(stratbench_strategies INTERFACE CUDA::cudart_static Threads::Threads)

function(stratbench_warn target)
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wpedantic;-Wshadow>"
    "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall,-Wextra>")
  set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR ${STRATBENCH_WERROR})
endfunction()

# Makes a target's UNITY_BUILD cover its CUDA files, as CMake does by itself only from version 3.31.
function(stratbench_unite_cuda_sources target)
  get_target_property(is_united ${target} UNITY_BUILD)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "\\.cu$")
  list(LENGTH sources count)
  if(NOT is_united OR count LESS 2)
    return()
  endif()
  set(includes "")
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source)
    set_source_files_properties("${source}" PROPERTIES HEADER_FILE_ONLY ON)
    string(APPEND includes "#include \"${source}\"\n")
  endforeach()
  file(CONFIGURE OUTPUT ${target}_unity.cu CONTENT "@includes@" @ONLY)
  target_sources(${target} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/${target}_unity.cu")
endfunction()

if(STRATBENCH_BENCH)
  file(GLOB_RECURSE harness_sources CONFIGURE_DEPENDS bench/harness/* bench/check/* bench/race/*)
  list(FILTER harness_sources INCLUDE REGEX "\\.(cpp|cu)$")
  add_library(stratbench_bench STATIC ${harness_sources})
  # Races in Python load it as part of a shared library.
  set_target_properties(stratbench_bench PROPERTIES POSITION_INDEPENDENT_CODE ON)
  # Most of the time to compile goes on the same few headers, so files are compiled together. But
  # clang-tidy needs a command for each file.
  if(NOT CMAKE_EXPORT_COMPILE_COMMANDS)
    set_target_properties(stratbench_bench PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 16)
    stratbench_unite_cuda_sources(stratbench_bench)
  endif()
  # None of this is timed, and more optimising would double its build.
  target_compile_options(stratbench_bench PRIVATE "$<$<AND:$<CONFIG:Release>,$<COMPILE_LANGUAGE:CXX>>:-O1>")
  add_library(stratbench::bench ALIAS stratbench_bench)
  set_target_properties(stratbench_bench PROPERTIES EXPORT_NAME bench)
  target_include_directories(stratbench_bench PUBLIC "$<BUILD_INTERFACE:${include_root}/bench>")
  target_link_libraries(stratbench_bench
    PUBLIC stratbench::strategies
    PRIVATE benchmark::benchmark ${CMAKE_DL_LIBS})
  # An installed harness needs only zlib's shared library, which every Linux has.
  target_link_libraries(stratbench_bench
    PRIVATE "$<BUILD_INTERFACE:ZLIB::ZLIB>" "$<INSTALL_INTERFACE:-l:libz.so.1>")
  # Only for compiling: no installed header that a study includes needs it.
  target_include_directories(stratbench_bench SYSTEM PRIVATE
    "$<TARGET_PROPERTY:nlohmann_json::nlohmann_json,INTERFACE_INCLUDE_DIRECTORIES>")
  # bench/harness/clock/capture_guard.cpp and bench/race/launch_hooks.hpp say why the harness
  # watches these calls.
  set(wrapped_calls cudaStreamBeginCapture cudaStreamBeginCaptureToGraph cudaStreamEndCapture
    __cudaPushCallConfiguration cudaLaunchKernel cudaMemset cudaMemsetAsync cudaDeviceSynchronize
    cudaStreamSynchronize)
  foreach(call IN LISTS wrapped_calls)
    target_link_options(stratbench_bench INTERFACE "$<HOST_LINK:LINKER:--wrap=${call}>")
  endforeach()
  # What `stratbench flags` prints, a word to a line.
  list(JOIN wrapped_calls ",--wrap=" wraps)
  file(GENERATE OUTPUT "${PROJECT_BINARY_DIR}/nvcc_flags.txt" CONTENT
"--extended-lambda
--expt-relaxed-constexpr
-I${include_root}/strategies
-I${include_root}/bench
$<TARGET_FILE:stratbench_bench>
-Xlinker=--wrap=${wraps}
-Xlinker=$<TARGET_LINKER_FILE:benchmark::benchmark>,-rpath,$<TARGET_FILE_DIR:benchmark::benchmark>
-Xlinker=-l:libz.so.1
-ldl
-lpthread
" CONDITION "$<CONFIG:Release>")
  stratbench_warn(stratbench_bench)
  if(NOT PROJECT_IS_TOP_LEVEL)
    set_target_properties(stratbench_bench PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
endif()

