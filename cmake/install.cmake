# Headers, libraries, binaries, and a copy of the project in share/stratbench. That copy holds the
# Python packages, the published results, and the sources that `stratbench new` projects build from.
include(CMakePackageConfigHelpers)

set(home "${CMAKE_INSTALL_DATADIR}/stratbench")
set(package "${CMAKE_INSTALL_LIBDIR}/cmake/stratbench")

install(DIRECTORY strategies/ DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/stratbench")
install(TARGETS stratbench_strategies EXPORT stratbench)
if(STRATBENCH_BENCH)
  install(DIRECTORY bench/ DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/stratbench/bench"
    FILES_MATCHING PATTERN "*.hpp" PATTERN "*.cuh")
  install(FILES bench/race.cuh DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/stratbench")
  install(TARGETS stratbench_bench EXPORT stratbench)
  install(TARGETS ${study_targets})
  install(TARGETS ${libexec_targets} DESTINATION libexec/stratbench)
  # A Google Benchmark that was unpacked into the build folder has to outlive that folder.
  if(benchmark_DIR MATCHES "^(.*/_deps/apt/libbenchmark-dev/usr)/")
    set(bundled "${CMAKE_INSTALL_LIBDIR}/stratbench")
    install(DIRECTORY "${CMAKE_MATCH_1}/include" "${CMAKE_MATCH_1}/lib" DESTINATION "${bundled}")
    file(RELATIVE_PATH to_bundled "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
    set_property(TARGET ${study_targets} APPEND PROPERTY INSTALL_RPATH
      "$ORIGIN/${to_bundled}/stratbench/lib/${CMAKE_LIBRARY_ARCHITECTURE}")
    set_property(TARGET stratbench_python APPEND PROPERTY INSTALL_RPATH
      "$ORIGIN/../../${bundled}/lib/${CMAKE_LIBRARY_ARCHITECTURE}")
  endif()
  install(DIRECTORY strategies bench cmake plots python DESTINATION "${home}" PATTERN __pycache__ EXCLUDE)
  install(DIRECTORY results DESTINATION "${home}" OPTIONAL FILES_MATCHING PATTERN "*.json")
  install(FILES CMakeLists.txt pyproject.toml LICENSE DESTINATION "${home}")
endif()

if(STRATBENCH_BENCH AND STRATBENCH_PYTHON)
  # The build folder's virtual environment may be deleted, so the installed command cannot use it.
  find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
  stratbench_find_python(python dependencies)
  if(python STREQUAL Python3_EXECUTABLE)
    file(RELATIVE_PATH from_bin "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_DATADIR}")
    set(from_bin "\"$bin/${from_bin}/stratbench\"")
    stratbench_write_launcher("${PROJECT_BINARY_DIR}/installed/stratbench" "${python}"
      "${from_bin}/python ${from_bin}/plots" stratbench-results)
    install(PROGRAMS "${PROJECT_BINARY_DIR}/installed/stratbench" TYPE BIN)
  else()
    install(CODE "message(STATUS \"Not installing the stratbench command, as Python lacks its \
packages: use pip install for it\")")
  endif()
endif()

install(EXPORT stratbench NAMESPACE stratbench:: FILE stratbench-targets.cmake DESTINATION "${package}")
configure_package_config_file(cmake/stratbench-config.cmake.in stratbench-config.cmake
  INSTALL_DESTINATION "${package}" PATH_VARS home)
write_basic_package_version_file(stratbench-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES "${PROJECT_BINARY_DIR}/stratbench-config.cmake"
  "${PROJECT_BINARY_DIR}/stratbench-config-version.cmake" DESTINATION "${package}")
