add_test_study(slips slips.cu)
add_test_study(clocks clocks.cu)
add_test_study(set_ups set_ups.cpp)
