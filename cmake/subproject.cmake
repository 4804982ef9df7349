# fprepro inside another project, through FetchContent or add_subdirectory.
#
# That project's compiler and flags are under test, and may be for another machine. So they build
# only the fpcmp library, and the commands get a build of their own with the host's compiler.
include(ExternalProject)
include(${CMAKE_CURRENT_LIST_DIR}/fprepro-fpcmp.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/fprepro-suite.cmake)

fprepro_build_fpcmp(${PROJECT_SOURCE_DIR}/fpcmp)

set(FPREPRO_EXECUTABLE "" CACHE FILEPATH "An fprepro for the host, in place of building one")
set(FPREPRO_HOST_OPTIONS "" CACHE STRING "CMake options for building fprepro on the host")
if(FPREPRO_EXECUTABLE)
  fprepro_use_program("${FPREPRO_EXECUTABLE}")
  return()
endif()

set(unset CC CFLAGS LDFLAGS CMAKE_TOOLCHAIN_FILE)
set(prefixes "")
if(CMAKE_CROSSCOMPILING)
  list(APPEND unset PKG_CONFIG PKG_CONFIG_PATH PKG_CONFIG_LIBDIR PKG_CONFIG_SYSROOT_DIR)
else()
  string(REPLACE ";" "|" prefixes "${CMAKE_PREFIX_PATH}")
endif()
list(TRANSFORM unset PREPEND --unset=)
set(host_cmake ${CMAKE_COMMAND} -E env ${unset} ${CMAKE_COMMAND})
set(host_folder ${PROJECT_BINARY_DIR}/host)

ExternalProject_Add(fprepro_host
  SOURCE_DIR ${PROJECT_SOURCE_DIR}
  BINARY_DIR ${host_folder}
  LIST_SEPARATOR |
  CONFIGURE_COMMAND ${host_cmake} -S <SOURCE_DIR> -B <BINARY_DIR> -G ${CMAKE_GENERATOR}
    -DCMAKE_MAKE_PROGRAM=${CMAKE_MAKE_PROGRAM} -DCMAKE_PREFIX_PATH=${prefixes}
    -DCMAKE_RUNTIME_OUTPUT_DIRECTORY_RELEASE=<BINARY_DIR>/bin -DBUILD_TESTING=OFF
    ${FPREPRO_HOST_OPTIONS}
  BUILD_COMMAND ${host_cmake} --build <BINARY_DIR> --config Release --target fprepro fpcmp_command
  BUILD_ALWAYS ON
  BUILD_BYPRODUCTS ${host_folder}/bin/fprepro
  INSTALL_COMMAND "")
fprepro_use_program(${host_folder}/bin/fprepro)
add_dependencies(fprepro::fprepro fprepro_host)
