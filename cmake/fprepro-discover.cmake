# CTest reads this for each fprepro_add_suite(), which sets `program`, `suite`, `folder`, `prefix`,
# `options` and `properties`.
cmake_policy(VERSION 3.21)

set(listing "${program}" list --tests-only "${suite}")
execute_process(COMMAND ${listing} ${options} WORKING_DIRECTORY "${folder}"
  OUTPUT_VARIABLE names RESULT_VARIABLE status ERROR_QUIET)
if(NOT status EQUAL 0)
  # The suite is broken, or fprepro is not built yet. One failing test says which.
  get_filename_component(name "${suite}" NAME)
  add_test("${prefix}${name}" ${listing} ${options})
  set_tests_properties("${prefix}${name}" PROPERTIES WORKING_DIRECTORY "${folder}" ${properties})
  return()
endif()

# --test has done its work, and would add its tests to each run.
string(REGEX REPLACE ";--test[=;][^;]*" "" options "${options}")

# A name may hold ; and [, so the names never become a CMake list.
string(ASCII 1 backslash)
string(REPLACE "\\\\" "${backslash}" names "${names}")
while(names MATCHES "^([^\n]+)\n(.*)$")
  set(names "${CMAKE_MATCH_2}")
  string(REPLACE "\\n" "\n" name "${CMAKE_MATCH_1}")
  string(REPLACE "${backslash}" "\\" name "${name}")
  add_test("${prefix}${name}" "${program}" run --as-one-test "${suite}" ${options} --test "${name}")
  set_tests_properties("${prefix}${name}" PROPERTIES
    WORKING_DIRECTORY "${folder}" SKIP_RETURN_CODE 77 LABELS fprepro ${properties})
endwhile()
