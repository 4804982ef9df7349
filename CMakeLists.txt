cmake_minimum_required(VERSION 3.21)
project(fprepro VERSION 0.1.0 LANGUAGES C
  DESCRIPTION "Floating-point reproducibility test-suite runner")

include(GNUInstallDirs)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

option(FPREPRO_WERROR "Treat compiler warnings as errors" OFF)
option(FPREPRO_SANITIZE "Build with ASan and UBSan" OFF)

add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla
  -ffp-contract=off)
if(FPREPRO_WERROR)
  add_compile_options(-Werror)
endif()
if(FPREPRO_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()

add_subdirectory(fpcmp)
add_subdirectory(runner)

if(PROJECT_IS_TOP_LEVEL)
  option(BUILD_TESTING "Build the tests and benchmarks" ON)
  if(BUILD_TESTING)
    enable_testing()
    add_subdirectory(tests)
    add_subdirectory(bench)
  endif()
endif()
