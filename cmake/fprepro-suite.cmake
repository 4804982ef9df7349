# fprepro_add_suite(SUITE [PREFIX text] [OPTIONS option...] [PROPERTIES name value...])
#
# Adds one CTest test for each test of the suite, named after it. They are listed when CTest starts,
# so a changed suite needs no new configuration. OPTIONS are those that `fprepro run` and `fprepro
# list` share. Unless they have --cc or --target, the project's compilers, the flags that choose its
# machine, and CMAKE_CROSSCOMPILING_EMULATOR are used.
include_guard(GLOBAL)
cmake_policy(PUSH)
cmake_policy(VERSION 3.21)

function(fprepro_use_program path)
  set_property(GLOBAL PROPERTY FPREPRO_PROGRAM "${path}")
  if(NOT TARGET fprepro::fprepro)
    add_executable(fprepro::fprepro IMPORTED GLOBAL)
    set_target_properties(fprepro::fprepro PROPERTIES IMPORTED_LOCATION "${path}")
  endif()
endfunction()

# Appends `option` and its words, as one value that fprepro splits again, to `options`.
function(_fprepro_add_option option)
  set(line "")
  foreach(word IN LISTS ARGN)
    if(NOT word MATCHES "^[-+=.,/:@_A-Za-z0-9]+$")
      string(REPLACE "'" "'\"'\"'" word "${word}")
      set(word "'${word}'")
    endif()
    string(APPEND line " ${word}")
  endforeach()
  string(STRIP "${line}" line)
  if(NOT line STREQUAL "")
    set(options ${options} ${option} "${line}" PARENT_SCOPE)
  endif()
endfunction()

function(_fprepro_add_compiler option language)
  if(NOT CMAKE_${language}_COMPILER_LOADED)
    return()
  endif()
  separate_arguments(arguments UNIX_COMMAND "${CMAKE_${language}_COMPILER_ARG1}")
  foreach(setting TARGET EXTERNAL_TOOLCHAIN)
    set(flag "${CMAKE_${language}_COMPILE_OPTIONS_${setting}}")
    if(flag AND CMAKE_${language}_COMPILER_${setting})
      list(APPEND arguments "${flag}${CMAKE_${language}_COMPILER_${setting}}")
    endif()
  endforeach()
  if(CMAKE_SYSROOT)
    list(APPEND arguments "--sysroot=${CMAKE_SYSROOT}")
  endif()
  _fprepro_add_option(${option} "${CMAKE_${language}_COMPILER}" ${arguments})
  set(options "${options}" PARENT_SCOPE)
endfunction()

# Optimisation and floating point are the variants' to choose. Warnings and dialects are meant for
# the project's own code, in one language.
function(_fprepro_add_flags option line)
  separate_arguments(flags UNIX_COMMAND "${line}")
  set(kept "")
  foreach(flag IN LISTS flags)
    if(flag MATCHES "^-(fuse-ld=|W[la],)" OR NOT flag MATCHES "^-([OWgf]|std=|pedantic|ansi$)")
      list(APPEND kept "${flag}")
    endif()
  endforeach()
  _fprepro_add_option(${option} ${kept})
  set(options "${options}" PARENT_SCOPE)
endfunction()

function(fprepro_add_suite suite)
  cmake_parse_arguments(PARSE_ARGV 1 given "" PREFIX "OPTIONS;PROPERTIES")
  get_filename_component(suite "${suite}" ABSOLUTE)
  if(DEFINED given_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "fprepro_add_suite: '${given_UNPARSED_ARGUMENTS}' must follow OPTIONS")
  elseif(NOT EXISTS "${suite}")
    message(FATAL_ERROR "fprepro_add_suite: there is no ${suite}")
  endif()

  # CTest runs the tests side by side, so each gets one worker.
  set(options -j1 --work-dir "${CMAKE_BINARY_DIR}/fprepro-work")
  if(NOT given_OPTIONS MATCHES "(^|;)--(cc|target)(=|;)")
    if(CMAKE_CROSSCOMPILING AND NOT CMAKE_C_COMPILER_LOADED)
      message(FATAL_ERROR "fprepro_add_suite needs the target's C compiler: enable_language(C)")
    endif()
    _fprepro_add_compiler(--cc C)
    _fprepro_add_compiler(--cxx CXX)
    _fprepro_add_compiler(--fc Fortran)
    _fprepro_add_flags(--cflags "${CMAKE_C_FLAGS}")
    _fprepro_add_flags(--ldflags "${CMAKE_EXE_LINKER_FLAGS}")
    if(NOT given_OPTIONS MATCHES "(^|;)--remote-host(=|;)")
      _fprepro_add_option(--run-under ${CMAKE_CROSSCOMPILING_EMULATOR})
    endif()
  endif()

  get_property(program GLOBAL PROPERTY FPREPRO_PROGRAM)
  string(CONCAT script
    "set(program [==[${program}]==])\n"
    "set(suite [==[${suite}]==])\n"
    "set(folder [==[${CMAKE_CURRENT_SOURCE_DIR}]==])\n"
    "set(prefix [==[${given_PREFIX}]==])\n"
    "set(options [==[${options};${given_OPTIONS}]==])\n"
    "set(properties [==[${given_PROPERTIES}]==])\n"
    "include([==[${CMAKE_CURRENT_FUNCTION_LIST_DIR}/fprepro-discover.cmake]==])\n")
  string(SHA1 key "${script}")
  set(file "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/fprepro-${key}.cmake")
  file(WRITE "${file}" "${script}")
  set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES "${file}")
endfunction()

cmake_policy(POP)
