# Every source in this folder also builds with a plain `cc -O2 -Iinclude *.c`, for remote boards.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(fpcmp STATIC ${sources})
add_library(fprepro::fpcmp ALIAS fpcmp)
set_target_properties(fpcmp PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(fpcmp PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)

install(TARGETS fpcmp EXPORT fprepro-targets)
install(DIRECTORY include/ TYPE INCLUDE)
