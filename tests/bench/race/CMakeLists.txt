add_test_study(slips slips.cu)
