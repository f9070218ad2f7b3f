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

# The files of --source are a program's own, and one of them may well hold its main.
set(further "")
foreach(source IN LISTS STRATBENCH_FILE_SOURCES)
  if(source MATCHES "\\.o$")
    string(MD5 copy "${source}")
    set(copy "${STRATBENCH_FILE_FOLDER}/${copy}.o")
    add_custom_command(OUTPUT "${copy}" DEPENDS "${source}" VERBATIM
      COMMAND "${CMAKE_OBJCOPY}" --weaken-symbol=main "${source}" "${copy}")
    set(source "${copy}")
  elseif(source MATCHES "\\.c$")
    enable_language(C)
  endif()
  if(NOT source STREQUAL STRATBENCH_FILE)
    list(APPEND further "${source}")
  endif()
endforeach()

stratbench_add_study(${name} SOURCES ${sources} ${further} PATTERN ${STRATBENCH_FILE_PATTERN})
set_target_properties(${target} PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${STRATBENCH_FILE_FOLDER}" OUTPUT_NAME study)
target_include_directories(${target} PRIVATE ${STRATBENCH_FILE_INCLUDE_FOLDERS})

foreach(source IN LISTS STRATBENCH_FILE further)
  set(flags "-include \"${options}\"")
  if(source MATCHES "\\.(a|so)$")
    target_link_libraries(${target} PRIVATE "${source}")
  elseif(source MATCHES "\\.cu$")
    string(APPEND flags " --extended-lambda --expt-relaxed-constexpr ${STRATBENCH_FILE_FLAGS}")
  endif()
  if(NOT source STREQUAL STRATBENCH_FILE)
    string(APPEND flags " -Dmain=main_of_the_raced_program")
    # Only main may end without a return.
    if(source MATCHES "\\.cu$")
      string(APPEND flags " --diag-suppress=940 -Xcompiler=-Wno-return-type")
    else()
      string(APPEND flags " -Wno-return-type")
    endif()
  endif()
  # As one piece of text, since CMake would drop the second of two equal options, such as -Xptxas.
  set_source_files_properties("${source}" PROPERTIES COMPILE_FLAGS "${flags}")
endforeach()

# The flags come quoted for a shell, which would hide the start of one such as '-gencode=...[...]'.
string(REPLACE "'" "" flags " ${STRATBENCH_FILE_FLAGS} ")
string(REGEX MATCHALL " (-arch|--gpu-architecture|-gencode|--generate-code)[= ][^ ]+"
  architectures "${flags}")
if(architectures)
  set_target_properties(${target} PROPERTIES CUDA_ARCHITECTURES OFF)
endif()
if(flags MATCHES " (-dc|--device-c|(-rdc|--relocatable-device-code)[= ]true) ")
  list(JOIN architectures "" architectures)
  string(REPLACE "," "$<COMMA>" architectures "${architectures}")
  set_target_properties(${target} PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
  target_link_options(${target} PRIVATE "$<DEVICE_LINK:SHELL:${architectures}>")
endif()

target_link_directories(${target} PRIVATE ${STRATBENCH_FILE_LIBRARY_FOLDERS})
foreach(library IN LISTS STRATBENCH_FILE_LIBRARIES)
  if(TARGET CUDA::${library})
    set(library CUDA::${library})
  endif()
  target_link_libraries(${target} PRIVATE ${library})
endforeach()
