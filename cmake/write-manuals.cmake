# A script for manuals.cmake, which gives it its variables.
execute_process(COMMAND ${program} help --man OUTPUT_VARIABLE commands
  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
file(READ ${template} page)
string(CONFIGURE "${page}" page @ONLY)
file(WRITE ${manual} "${page}")

execute_process(COMMAND ${program} help --completion OUTPUT_VARIABLE script
  COMMAND_ERROR_IS_FATAL ANY)
file(WRITE ${completion} "${script}")
