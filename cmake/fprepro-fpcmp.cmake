include_guard(GLOBAL)

# Defines fprepro::fpcmp from its sources, for the calling project's own target machine.
function(fprepro_build_fpcmp folder)
  if(TARGET fprepro::fpcmp)
    return()
  endif()
  file(GLOB sources "${folder}/*.c")
  add_library(fprepro_fpcmp STATIC EXCLUDE_FROM_ALL ${sources})
  add_library(fprepro::fpcmp ALIAS fprepro_fpcmp)
  set_target_properties(fprepro_fpcmp PROPERTIES C_STANDARD 11 POSITION_INDEPENDENT_CODE ON)
  target_include_directories(fprepro_fpcmp PUBLIC "${folder}/include")
  # The project's own flags must not reach the judge.
  target_compile_options(fprepro_fpcmp PRIVATE -fno-fast-math -ffp-contract=off)
endfunction()
