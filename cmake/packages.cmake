# Gets Debian's and Ubuntu's packages without root, and says what to install if that fails too.
include_guard(GLOBAL)

# Sets `result` to a folder that holds the package's files, or to nothing. A -dev package comes with
# the package of its shared library.
function(stratbench_unpack_package result package)
  set(home "${CMAKE_BINARY_DIR}/_deps/apt")
  set(root "${home}/${package}")
  set(${result} "${root}" PARENT_SCOPE)
  if(EXISTS "${root}")
    return()
  endif()

  message(STATUS "Fetching ${package} with apt-get, into ${home}")
  set(downloads "${home}/downloads")
  string(REGEX REPLACE "-dev$" "" library "${package}")
  # The system's package lists may be absent or stale, and only root can renew those.
  set(own_lists "-oDir::State::Lists=${home}/lists" "-oDir::Cache=${home}")
  set(impatient -oAcquire::Retries=0 -oAcquire::http::Timeout=15 -oAcquire::https::Timeout=15)
  foreach(lists IN ITEMS "" "${own_lists}")
    file(REMOVE_RECURSE "${downloads}")
    file(MAKE_DIRECTORY "${downloads}" "${home}/lists/partial")
    get_property(updated GLOBAL PROPERTY STRATBENCH_APT_UPDATED)
    if(lists AND NOT updated)
      # Hooks that follow an update would clean the system's cache, which is not ours to touch.
      file(WRITE "${home}/apt.conf"
        "#clear APT::Update::Post-Invoke;\n#clear APT::Update::Post-Invoke-Success;\n")
      execute_process(COMMAND apt-get -c "${home}/apt.conf" ${lists} ${impatient} update
        OUTPUT_QUIET ERROR_QUIET)
      set_property(GLOBAL PROPERTY STRATBENCH_APT_UPDATED ON)
    endif()
    execute_process(COMMAND apt-cache ${lists} --important depends ${package}
      OUTPUT_VARIABLE needed ERROR_QUIET)
    string(REGEX MATCHALL "${library}[0-9][^\n]*" needed "${needed}")
    execute_process(COMMAND apt-get ${lists} ${impatient} download ${package} ${needed}
      WORKING_DIRECTORY "${downloads}" RESULT_VARIABLE failed OUTPUT_QUIET ERROR_QUIET)
    if(NOT failed)
      file(GLOB archives "${downloads}/*.deb")
      foreach(archive IN LISTS archives)
        execute_process(COMMAND dpkg-deb --extract "${archive}" "${downloads}/root"
          COMMAND_ERROR_IS_FATAL ANY)
      endforeach()
      file(RENAME "${downloads}/root" "${root}")
      return()
    endif()
  endforeach()
  set(${result} "" PARENT_SCOPE)
endfunction()

# stratbench_ask_to_install(CAUSE [APT package...] [PYTHON requirement...]) ends the configuration.
function(stratbench_ask_to_install cause)
  cmake_parse_arguments(PARSE_ARGV 1 wanted "" "" "APT;PYTHON")
  set(commands "")
  if(wanted_APT)
    list(JOIN wanted_APT " " packages)
    string(APPEND commands "\n  apt-get install ${packages}")
  endif()
  if(wanted_PYTHON)
    list(JOIN wanted_PYTHON "' '" packages)
    string(APPEND commands "\n  pip install '${packages}'")
  endif()
  message(FATAL_ERROR "stratbench lacks some packages, and ${cause}. Install them:${commands}")
endfunction()
