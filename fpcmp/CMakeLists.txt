# Every source in this folder also builds with a plain `cc -O2 -Iinclude *.c`, for remote boards.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(fpcmp STATIC ${sources})
add_library(fprepro::fpcmp ALIAS fpcmp)
set_target_properties(fpcmp PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(fpcmp PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)

add_executable(fpcmp_command command/main.c)
set_target_properties(fpcmp_command PROPERTIES OUTPUT_NAME fpcmp)
target_compile_definitions(fpcmp_command PRIVATE FPCMP_VERSION="${PROJECT_VERSION}")
target_link_libraries(fpcmp_command PRIVATE fpcmp)

# The .pc file finds the prefix from its own place, so an installed tree can be moved.
set(prefix ${CMAKE_INSTALL_PREFIX})
file(RELATIVE_PATH pc_to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${prefix}/)
file(RELATIVE_PATH prefix_to_libdir ${prefix}/ ${CMAKE_INSTALL_FULL_LIBDIR})
file(RELATIVE_PATH prefix_to_includedir ${prefix}/ ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(fpcmp.pc.in fpcmp.pc @ONLY)

install(TARGETS fpcmp_command)
install(FILES ${PROJECT_SOURCE_DIR}/docs/man/fpcmp.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/fpcmp.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
install(TARGETS fpcmp EXPORT fprepro-targets)
install(DIRECTORY include/ TYPE INCLUDE)
