# The example project, with a program that links the fpcmp library.
cmake_minimum_required(VERSION 3.21)
project(consumer C)
enable_testing()

add_subdirectory(../../../examples/project example)
if(NOT FPREPRO_GIT_URL)
  find_package(fprepro 0.1 REQUIRED)
endif()

add_executable(library_user library_user.c)
target_link_libraries(library_user PRIVATE fprepro::fpcmp)
add_test(NAME library_user COMMAND library_user)
