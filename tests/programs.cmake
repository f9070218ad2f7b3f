# Writes programs.json, from which the Python tests learn where each program is, and which ones this
# build leaves out on purpose. Any other program that is missing fails its tests.

function(leave_out program reason)
  set_property(GLOBAL APPEND PROPERTY STRATBENCH_PROGRAMS
    "\"${program}\": {\"left_out\": \"${reason}\"}")
endfunction()

function(list_programs_in folder)
  get_directory_property(targets DIRECTORY "${folder}" BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(type ${target} TYPE)
    if(type MATCHES "EXECUTABLE|SHARED_LIBRARY")
      string(REGEX REPLACE "^stratbench-" "" program ${target})
      set_property(GLOBAL APPEND PROPERTY STRATBENCH_PROGRAMS
        "\"${program}\": {\"path\": \"$<TARGET_FILE:${target}>\"}")
    endif()
  endforeach()
  get_directory_property(folders DIRECTORY "${folder}" SUBDIRECTORIES)
  foreach(inner IN LISTS folders)
    list_programs_in("${inner}")
  endforeach()
endfunction()

function(write_list_of_programs)
  foreach(study IN LISTS all_studies)
    if(NOT study IN_LIST studies)
      leave_out(${study} "STRATBENCH_STUDIES lacks it")
    endif()
  endforeach()
  list_programs_in("${PROJECT_SOURCE_DIR}")
  get_property(programs GLOBAL PROPERTY STRATBENCH_PROGRAMS)
  list(JOIN programs ",\n" programs)
  file(GENERATE OUTPUT "${PROJECT_BINARY_DIR}/programs.json" CONTENT "{\n${programs}\n}\n")
endfunction()
