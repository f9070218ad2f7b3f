# What `stratbench run my.cu` builds. The command sets these variables, and has written
# options.cuh in STRATBENCH_FILE_FOLDER, whose name stands for the file and its options.
cmake_path(GET STRATBENCH_FILE_FOLDER FILENAME name)
set(target stratbench-${name})
set(options "${STRATBENCH_FILE_FOLDER}/options.cuh")

set(sources "${STRATBENCH_FILE}")
file(SIZE "${options}" has_options)
if(has_options)
  list(APPEND sources "${options}")
endif()
stratbench_add_study(${name} SOURCES ${sources} PATTERN ${STRATBENCH_FILE_PATTERN})
set_target_properties(${target} PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${STRATBENCH_FILE_FOLDER}" OUTPUT_NAME study)

target_include_directories(${target} PRIVATE ${STRATBENCH_FILE_INCLUDE_FOLDERS})
# As one piece of text, since CMake would drop the second of two equal options, such as -Xptxas.
set_source_files_properties("${STRATBENCH_FILE}" PROPERTIES COMPILE_FLAGS
  "--extended-lambda --expt-relaxed-constexpr -include \"${options}\" ${STRATBENCH_FILE_FLAGS}")
target_link_directories(${target} PRIVATE ${STRATBENCH_FILE_LIBRARY_FOLDERS})
foreach(library IN LISTS STRATBENCH_FILE_LIBRARIES)
  if(TARGET CUDA::${library})
    set(library CUDA::${library})
  endif()
  target_link_libraries(${target} PRIVATE ${library})
endforeach()
