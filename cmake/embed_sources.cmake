# Writes stratbench_sources to OUTPUT: the text of SHOWN, and a hash of SHOWN, HASHED and what they
# include. Headers are looked for beside their includer, in FOLDERS and in the -I folders of FLAGS,
# but not in FOREIGN.
cmake_minimum_required(VERSION 3.25)

separate_arguments(flags UNIX_COMMAND "${FLAGS}")
string(REPLACE ";-I;" ";-I" flags ";${flags}")
list(FILTER flags INCLUDE REGEX "^-I.")
list(TRANSFORM flags REPLACE "^-I" "")
list(APPEND FOLDERS ${flags})
list(REMOVE_ITEM FOLDERS ${FOREIGN})
list(FILTER FOLDERS EXCLUDE REGEX "/include/cccl$")

# `nvcc -M` would need every flag of every source, and a user's build would fail where we missed one.
# Reading the #include lines needs none. It follows those that #if turns off too, which can only
# make the hash change more often than it must.
function(included_by path result)
  cmake_path(GET path PARENT_PATH beside)
  set(directive "^[^#A-Za-z/]*#[ \t]*include[ \t]*([<\"])([^>\"]+)[>\"]")
  file(STRINGS "${path}" lines REGEX "${directive}" ENCODING UTF-8)
  set(found "")
  foreach(line IN LISTS lines)
    if(NOT line MATCHES "${directive}")
      continue()
    endif()
    set(name "${CMAKE_MATCH_2}")
    set(folders ${FOLDERS})
    if(CMAKE_MATCH_1 STREQUAL "\"")
      list(PREPEND folders "${beside}")
    endif()
    foreach(folder IN LISTS folders)
      cmake_path(APPEND folder "${name}" OUTPUT_VARIABLE header)
      if(EXISTS "${header}" AND NOT IS_DIRECTORY "${header}")
        list(APPEND found "${header}")
        break()
      endif()
    endforeach()
  endforeach()
  set(${result} ${found} PARENT_SCOPE)
endfunction()

set(pending ${SHOWN} ${HASHED})
set(read "")
set(digests "")
while(pending)
  list(POP_FRONT pending path)
  file(REAL_PATH "${path}" real)
  if(NOT real IN_LIST read)
    list(APPEND read "${real}")
    file(SHA256 "${real}" digest)
    list(APPEND digests ${digest})
    included_by("${path}" headers)
    list(APPEND pending ${headers})
  endif()
endwhile()

# This makes the build run the script again when one of those headers changes.
set(rule "${OUTPUT}:" ${read})
list(TRANSFORM rule REPLACE "([ #])" "\\\\\\1")
list(JOIN rule " " rule)
file(WRITE "${OUTPUT}.d" "${rule}\n")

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
  string(APPEND entries "\"${name}\", R\"end_of_source(${contents})end_of_source\",\n")
endforeach()

# It includes nothing, since one header of the standard library would cost each study seconds.
file(WRITE "${OUTPUT}" "extern \"C\" const char* const stratbench_sources[] = {\"${hash}\",
${entries}nullptr};
")
