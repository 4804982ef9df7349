add_library(verdict_support STATIC probed.c)
target_link_libraries(verdict_support PUBLIC test_support)

fprepro_add_tests(unit test_verdict.c test_support)
fprepro_add_tests(blackbox test_doctor.c verdict_support)
fprepro_add_tests(slow slow_*.c verdict_support)
