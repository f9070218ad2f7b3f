target_sources(host_tests PRIVATE dense_check_test.cu fasta_test.cpp matrix_market_test.cpp
  "${PROJECT_SOURCE_DIR}/bench/reduce_loop/alignment.cpp"
  "${PROJECT_SOURCE_DIR}/bench/solver_loop/matrix_market.cpp")

add_test_study(wide wide/study.cu)
add_test_program(registers_alone registers_alone.cu)
