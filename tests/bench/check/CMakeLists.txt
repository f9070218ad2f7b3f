add_test_study(slips_on_cpu on_cpu/main.cpp on_cpu/inputs.cpp on_cpu/outputs.cpp on_cpu/sizes.cpp
  on_cpu/tolerances.cpp)
add_test_study(slips_on_gpu on_gpu.cu)
add_test_study(slips_on_pattern pattern.cu)
add_test_study(own_strategies own_strategies.cu)
