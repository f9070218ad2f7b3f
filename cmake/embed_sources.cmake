# Writes measured_sources() to OUTPUT: the text of SHOWN, and a hash of SHOWN and HASHED.
set(digests "")
foreach(path IN LISTS SHOWN HASHED)
  file(SHA256 "${path}" digest)
  list(APPEND digests ${digest})
endforeach()
list(SORT digests)
string(SHA256 hash "${digests}")
string(SUBSTRING "${hash}" 0 16 hash)

set(entries "")
foreach(path IN LISTS SHOWN)
  # A result holds no path of this machine: a file goes by its name in an #include.
  cmake_path(IS_PREFIX STRATEGIES "${path}" ours)
  if(ours)
    cmake_path(RELATIVE_PATH path BASE_DIRECTORY "${STRATEGIES}" OUTPUT_VARIABLE name)
    set(name "stratbench/${name}")
  else()
    cmake_path(GET path FILENAME name)
  endif()
  file(READ "${path}" contents)
  string(APPEND entries "{\"${name}\", R\"end_of_source(${contents})end_of_source\"},\n")
endforeach()

file(WRITE "${OUTPUT}" "#include <stratbench/bench/harness/study.hpp>
stratbench::bench::Sources stratbench::bench::measured_sources() {
return {\"${hash}\", {
${entries}}};
}
")
