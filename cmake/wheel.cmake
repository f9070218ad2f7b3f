# What a wheel carries that is compiled, with the two libraries that a machine with only a driver
# would lack. pyproject.toml has the rest.
set(folder stratbench/libexec)
set_target_properties(${libexec_targets} PROPERTIES
  INSTALL_RPATH "$ORIGIN" INSTALL_RPATH_USE_LINK_PATH OFF)
install(TARGETS ${libexec_targets} DESTINATION ${folder})

# A wheel holds no links, so each is stored under the name by which it is loaded.
foreach(library benchmark::benchmark CUDA::cupti)
  if(NOT TARGET ${library})
    continue()
  endif()
  install(CODE "
    execute_process(COMMAND \"${CMAKE_OBJDUMP}\" -p \"$<TARGET_FILE:${library}>\" OUTPUT_VARIABLE said)
    if(said MATCHES \"SONAME +([^\\n]+)\")
      file(COPY_FILE \"$<TARGET_FILE:${library}>\"
        \"\${CMAKE_INSTALL_PREFIX}/${folder}/\${CMAKE_MATCH_1}\")
    endif()")
endforeach()
