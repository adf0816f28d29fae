# Writes a module-definition file for the entry points in OBJECTS. Needs NM and OUTPUT too.

list(FILTER OBJECTS EXCLUDE REGEX "\\.pch$")
execute_process(COMMAND ${NM} --defined-only --extern-only --just-symbol-name ${OBJECTS}
                OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "[^\n]+" symbols "${symbols}")
list(FILTER symbols INCLUDE REGEX "^cl[A-Z]|^weftCommandServices$")
list(JOIN symbols "\n" symbols)
file(WRITE ${OUTPUT} "EXPORTS\n${symbols}\n")
