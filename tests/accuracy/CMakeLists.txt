fprepro_add_tests(blackbox test_*.c kernels_support m)
fprepro_add_tests(slow slow_*.c test_support)
