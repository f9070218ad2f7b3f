# The forgetful study as a debug build. Build types' flags belong to a whole folder, hence this one.
set(CMAKE_CUDA_FLAGS_RELEASE -G)
stratbench_add_study(debug SOURCES ../forgetful/study.cu)
