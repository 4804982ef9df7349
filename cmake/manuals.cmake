# The man pages, and the completion for bash. fprepro writes the parts that its tables hold.
install(FILES docs/man/fpcmp.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES docs/man/fprepro.yaml.5 DESTINATION ${CMAKE_INSTALL_MANDIR}/man5)
install(DIRECTORY docs examples TYPE DOC USE_SOURCE_PERMISSIONS PATTERN man EXCLUDE)

if(CMAKE_CROSSCOMPILING AND NOT CMAKE_CROSSCOMPILING_EMULATOR)
  message(STATUS "No emulator can run fprepro, so fprepro.1 and the completion are left out")
  return()
endif()

set(manual ${PROJECT_BINARY_DIR}/share/man/man1/fprepro.1)
set(completion ${PROJECT_BINARY_DIR}/share/bash-completion/completions/fprepro)
set(template ${PROJECT_SOURCE_DIR}/docs/man/fprepro.1.in)
set(writer ${CMAKE_CURRENT_LIST_DIR}/write-manuals.cmake)
file(GLOB tables runner/builtin/*.yaml)
add_custom_command(OUTPUT ${manual} ${completion}
  COMMAND ${CMAKE_COMMAND} "-Dprogram=${CMAKE_CROSSCOMPILING_EMULATOR};$<TARGET_FILE:fprepro>"
    -Dtemplate=${template} -Dmanual=${manual} -Dcompletion=${completion}
    -Dversion=${PROJECT_VERSION} -P ${writer}
  DEPENDS fprepro ${template} ${writer} ${tables}
  VERBATIM)
add_custom_target(manuals ALL DEPENDS ${manual} ${completion})

install(FILES ${manual} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${completion} DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
