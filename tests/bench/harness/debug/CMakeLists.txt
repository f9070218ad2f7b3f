# The forgetful study as a debug build. Build types' flags belong to a whole folder, hence this one.
set(CMAKE_CUDA_FLAGS_RELEASE -G)
add_test_study(debug ../forgetful/study.cu)
