fprepro_add_tests(unit test_arguments.c test_support)
fprepro_add_tests(blackbox "test_commands.c;test_help.c" test_support)
