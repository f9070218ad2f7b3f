add_test_program(endings endings.cu)
if(NOT TARGET stratbench_tracer)
  leave_out(stratbench_tracer "the CUDA toolkit has no CUPTI")
endif()
