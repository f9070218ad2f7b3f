# Included before project().

# The toolkit's installer does not put nvcc on the PATH.
if(NOT DEFINED CMAKE_CUDA_COMPILER AND NOT DEFINED ENV{CUDACXX})
  find_program(STRATBENCH_NVCC nvcc PATHS "$ENV{CUDA_HOME}/bin" "$ENV{CUDA_PATH}/bin" /usr/local/cuda/bin)
  if(STRATBENCH_NVCC)
    set(CMAKE_CUDA_COMPILER "${STRATBENCH_NVCC}")
  endif()
endif()

# "native" is an error where there is no GPU, or one that the toolkit does not know.
function(stratbench_default_architectures result)
  set(${result} "75-virtual;90-real" PARENT_SCOPE)
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
    RESULT_VARIABLE no_gpu OUTPUT_VARIABLE gpus ERROR_QUIET)
  if(no_gpu OR (DEFINED ENV{CUDA_VISIBLE_DEVICES} AND "$ENV{CUDA_VISIBLE_DEVICES}" MATCHES "^(-1)?$"))
    return()
  endif()
  string(REPLACE "." "" gpus "${gpus}")
  string(REGEX MATCHALL "[0-9]+" gpus "${gpus}")

  set(nvcc "${CMAKE_CUDA_COMPILER}")
  if(NOT nvcc)
    set(nvcc "$ENV{CUDACXX}")
  endif()
  execute_process(COMMAND "${nvcc}" --list-gpu-arch OUTPUT_VARIABLE known ERROR_QUIET)
  string(REGEX MATCHALL "[0-9]+" known "${known}")
  list(SORT known COMPARE NATURAL)

  set(usable "")
  set(is_native ON)
  foreach(gpu IN LISTS gpus)
    if(gpu LESS 75)
      # The binary then says that this GPU is too old.
      set(is_native OFF)
    elseif(gpu IN_LIST known OR NOT known)
      list(APPEND usable ${gpu}-real)
    else()
      # The driver compiles an older architecture's PTX for a GPU that is newer than the toolkit.
      set(is_native OFF)
      foreach(architecture IN LISTS known)
        if(architecture LESS gpu)
          set(nearest ${architecture})
        endif()
      endforeach()
      list(APPEND usable ${nearest}-virtual)
    endif()
  endforeach()
  list(REMOVE_DUPLICATES usable)
  if(is_native)
    set(${result} native PARENT_SCOPE)
  elseif(usable)
    set(${result} "${usable}" PARENT_SCOPE)
  endif()
endfunction()

if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  stratbench_default_architectures(architectures)
  set(CMAKE_CUDA_ARCHITECTURES "${architectures}" CACHE STRING "GPU architectures to compile for")
endif()

if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Timings mean something only in Release" FORCE)
endif()
