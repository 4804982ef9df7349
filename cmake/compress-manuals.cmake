# CPack runs this on its staging folder: Debian wants man pages compressed.
file(GLOB_RECURSE pages "${CPACK_TEMPORARY_DIRECTORY}/*.[15]")
list(FILTER pages INCLUDE REGEX "/man/man[15]/[^/]*$")
execute_process(COMMAND gzip -9n ${pages} COMMAND_ERROR_IS_FATAL ANY)
