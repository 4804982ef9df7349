fprepro_add_tests(unit unit_*.c runner)
fprepro_add_tests(blackbox test_*.c test_support)
fprepro_add_tests(slow slow_*.c test_support)
