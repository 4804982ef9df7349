fprepro_add_tests(blackbox test_*.c test_support)
fprepro_add_tests(slow slow_*.c test_support)

# On an ssh board an agent runs and judges the programs, and it must pass the same tests.
foreach(name keys outputs endings stored projects)
  add_test(NAME programs_test_${name}_on_board COMMAND programs_test_${name})
  set_tests_properties(programs_test_${name}_on_board PROPERTIES
    LABELS slow TIMEOUT 3600 ENVIRONMENT FPREPRO_TEST_ON_BOARD=1)
endforeach()
