cmake_minimum_required(VERSION 3.21)
project(fprepro VERSION 0.1.0 LANGUAGES C
  DESCRIPTION "Floating-point reproducibility test-suite runner")

include(GNUInstallDirs)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)

if(NOT PROJECT_IS_TOP_LEVEL)
  include(cmake/subproject.cmake)
  return()
endif()

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

option(BUILD_TESTING "Build the tests and benchmarks" ON)
option(FPREPRO_WERROR "Treat compiler warnings as errors" OFF)
option(FPREPRO_SANITIZE "Build with ASan and UBSan" OFF)
option(FPREPRO_FUZZ "Build the fuzzers; needs clang" OFF)

add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla
  -ffp-contract=off)
if(FPREPRO_WERROR)
  add_compile_options(-Werror)
endif()
if(FPREPRO_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()
if(FPREPRO_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

add_subdirectory(fpcmp)
add_subdirectory(runner)
include(cmake/manuals.cmake)
include(cmake/package.cmake)

if(FPREPRO_FUZZ)
  include(cmake/fuzzers.cmake)
endif()
if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
