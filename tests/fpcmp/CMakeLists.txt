pkg_check_modules(MPFR REQUIRED IMPORTED_TARGET mpfr gmp)

fprepro_add_tests(unit test_*.c fpcmp PkgConfig::MPFR m)
fprepro_add_tests(blackbox blackbox_*.c test_support)

# The same text tests again, on the code that machines without vector support run.
file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/fpcmp/*.c)
add_library(fpcmp_portable STATIC ${sources})
target_include_directories(fpcmp_portable PUBLIC ${PROJECT_SOURCE_DIR}/fpcmp/include)
target_compile_definitions(fpcmp_portable PRIVATE FPCMP_PORTABLE)
foreach(stem IN ITEMS test_fields test_oracle test_stream)
  set(name fpcmp_portable_${stem})
  add_executable(${name} ${stem}.c)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_compile_definitions(${name} PRIVATE _GNU_SOURCE)
  target_link_libraries(${name} PRIVATE PkgConfig::CMOCKA fpcmp_portable PkgConfig::MPFR m)
  add_dependencies(unit_tests ${name})
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES LABELS unit)
endforeach()

# For the benchmark.
add_executable(fpcmp_portable_command ${PROJECT_SOURCE_DIR}/fpcmp/command/main.c)
set_target_properties(fpcmp_portable_command PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
target_compile_definitions(fpcmp_portable_command PRIVATE FPCMP_VERSION="${PROJECT_VERSION}")
target_link_libraries(fpcmp_portable_command PRIVATE fpcmp_portable)
