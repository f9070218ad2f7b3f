set(libraries CUDA::cublas)
