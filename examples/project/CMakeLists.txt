cmake_minimum_required(VERSION 3.21)
project(example C)
enable_testing()

set(FPREPRO_GIT_URL "" CACHE STRING "Where to fetch fprepro; empty to use an installed one")
if(FPREPRO_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(fprepro GIT_REPOSITORY ${FPREPRO_GIT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(fprepro)
else()
  find_package(fprepro REQUIRED)
endif()

fprepro_add_suite(fprepro.yaml)
