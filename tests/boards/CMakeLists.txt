fprepro_add_tests(blackbox test_*.c planted)
fprepro_add_tests(slow slow_*.c planted)
