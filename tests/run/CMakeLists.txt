add_library(run_support STATIC planted.c)
target_link_libraries(run_support PUBLIC test_support)

fprepro_add_tests(blackbox test_*.c run_support)
fprepro_add_tests(slow slow_*.c run_support)
