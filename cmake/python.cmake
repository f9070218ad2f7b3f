# The stratbench command: a launcher for the Python package, beside the study binaries.

# Sets `result` to a Python that has the packages of these lists in pyproject.toml. A virtual
# environment is made only if the interpreter lacks some, so a node with no network can work.
function(stratbench_find_python result)
  find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
  set(check "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/missing_packages.py" ${ARGN})
  set(venv "${CMAKE_BINARY_DIR}/venv")
  set(${result} "${Python3_EXECUTABLE}" PARENT_SCOPE)
  execute_process(COMMAND "${Python3_EXECUTABLE}" ${check} OUTPUT_VARIABLE missing
    COMMAND_ERROR_IS_FATAL ANY)
  if(NOT missing)
    return()
  endif()

  set(${result} "${venv}/bin/python" PARENT_SCOPE)
  if(NOT EXISTS "${venv}/bin/pip")
    execute_process(COMMAND "${Python3_EXECUTABLE}" -m venv "${venv}" RESULT_VARIABLE failed)
    if(failed)
      message(FATAL_ERROR "Python lacks ${missing}, and cannot make a virtual environment. "
        "Install those packages, or its venv module (python3-venv).")
    endif()
  endif()
  execute_process(COMMAND "${venv}/bin/python" ${check} OUTPUT_VARIABLE missing
    COMMAND_ERROR_IS_FATAL ANY)
  if(missing)
    message(STATUS "Installing into ${venv}: ${missing}")
    execute_process(COMMAND "${venv}/bin/python" -m pip install --quiet ${missing}
      COMMAND_ERROR_IS_FATAL ANY)
  endif()
endfunction()

function(stratbench_write_launcher path python package_parent results)
  string(REPLACE "'" "'\\''" python "${python}")
  configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/launcher.sh.in" "${path}" @ONLY
    FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE
                     WORLD_READ WORLD_EXECUTE)
endfunction()

# Writes bin/stratbench.
function(stratbench_add_command)
  stratbench_find_python(python dependencies)
  cmake_path(GET CMAKE_CURRENT_FUNCTION_LIST_DIR PARENT_PATH home)
  # In a wheel, the project lies inside the package.
  set(package_parent "${home}/plots")
  if(NOT EXISTS "${package_parent}")
    set(package_parent "${home}/../..")
  endif()
  string(REPLACE "'" "'\\''" package_parent "${package_parent}")
  stratbench_write_launcher("${CMAKE_BINARY_DIR}/bin/stratbench" "${python}" "'${package_parent}'"
    "\${bin%/*}/results")
endfunction()

# Adds the target `report`, which measures these study targets.
function(stratbench_add_report)
  stratbench_add_command()
  list(TRANSFORM ARGN REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE binaries)
  add_custom_target(report COMMAND "${CMAKE_BINARY_DIR}/bin/stratbench" run ${binaries}
    USES_TERMINAL VERBATIM)
endfunction()
