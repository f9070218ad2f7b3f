# The stratbench command: a launcher for the Python package, beside the study binaries.

include("${CMAKE_CURRENT_LIST_DIR}/packages.cmake")

# Sets `result` to the requirements in these lists of pyproject.toml that `python` does not meet.
function(stratbench_missing_python_packages result python)
  execute_process(COMMAND "${python}" "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/missing_packages.py" ${ARGN}
    OUTPUT_VARIABLE missing COMMAND_ERROR_IS_FATAL ANY)
  set(${result} "${missing}" PARENT_SCOPE)
endfunction()

# Sets `result` to the command that runs pip in a new virtual environment. Debian's Python cannot
# put pip there unless root has installed python3-venv, but pip also runs from its wheel.
function(stratbench_make_venv result venv)
  set(pip "${venv}/bin/python" -m pip)
  if(NOT EXISTS "${venv}/bin/pip")
    execute_process(COMMAND "${Python3_EXECUTABLE}" -m venv "${venv}" RESULT_VARIABLE failed
      OUTPUT_QUIET ERROR_QUIET)
    if(failed)
      execute_process(COMMAND "${Python3_EXECUTABLE}" -m venv --without-pip "${venv}")
      stratbench_unpack_package(root python3-pip-whl)
      file(GLOB wheel "${root}/usr/share/python-wheels/pip-*.whl")
      set(pip "${venv}/bin/python" "${wheel}/pip")
    endif()
  endif()
  set(${result} ${pip} PARENT_SCOPE)
endfunction()

# Sets `result` to a Python that has the packages of these lists in pyproject.toml. A virtual
# environment is made only if the interpreter lacks some, so a node with no network can work.
function(stratbench_find_python result)
  find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
  set(${result} "${Python3_EXECUTABLE}" PARENT_SCOPE)
  stratbench_missing_python_packages(lacking "${Python3_EXECUTABLE}" ${ARGN})
  if(NOT lacking)
    return()
  endif()

  set(venv "${CMAKE_BINARY_DIR}/venv")
  set(${result} "${venv}/bin/python" PARENT_SCOPE)
  stratbench_make_venv(pip "${venv}")
  stratbench_missing_python_packages(missing "${venv}/bin/python" ${ARGN})
  if(missing)
    message(STATUS "Installing into ${venv}: ${missing}")
    execute_process(COMMAND ${pip} install --quiet --retries 2 ${missing} RESULT_VARIABLE failed
      OUTPUT_FILE "${venv}/pip.log" ERROR_FILE "${venv}/pip.log")
    if(failed)
      stratbench_ask_to_install("pip could not fetch them (see ${venv}/pip.log)" PYTHON ${lacking})
    endif()
  endif()
endfunction()

function(stratbench_write_launcher path python package_parents results)
  string(REPLACE "'" "'\\''" python "${python}")
  configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/launcher.sh.in" "${path}" @ONLY
    FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE
                     WORLD_READ WORLD_EXECUTE)
endfunction()

# Writes bin/stratbench.
function(stratbench_add_command)
  stratbench_find_python(python dependencies)
  cmake_path(GET CMAKE_CURRENT_FUNCTION_LIST_DIR PARENT_PATH home)
  string(REPLACE "'" "'\\''" quoted "${home}")
  set(package_parents "'${quoted}/python' '${quoted}/plots'")
  # In a wheel, the project lies inside the package.
  if(NOT EXISTS "${home}/python")
    set(package_parents "'${quoted}/../..' '${quoted}/../..'")
  endif()
  stratbench_write_launcher("${CMAKE_BINARY_DIR}/bin/stratbench" "${python}" "${package_parents}"
    "\${bin%/*}/results")
endfunction()

# Adds the target `report`, which measures these study targets.
function(stratbench_add_report)
  stratbench_add_command()
  list(TRANSFORM ARGN REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE binaries)
  add_custom_target(report COMMAND "${CMAKE_BINARY_DIR}/bin/stratbench" run ${binaries}
    USES_TERMINAL VERBATIM)
endfunction()
