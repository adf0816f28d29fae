# Checks what the library exports. Needs LIBRARY, NM and READELF.

function(expect what actual expected)
  if(NOT actual STREQUAL expected)
    message(FATAL_ERROR "${what} is '${actual}', and should be '${expected}'")
  endif()
endfunction()

execute_process(COMMAND ${NM} --dynamic --defined-only --just-symbol-name ${LIBRARY}
                OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "[^\n]+" symbols "${symbols}")
list(FILTER symbols EXCLUDE REGEX
     "^cl[A-Z]|^weftCommandServices$|^__jit_debug_(descriptor|register_code)$")
expect("What is exported besides entry points and gdb's two symbols" "${symbols}" "")

execute_process(COMMAND ${READELF} --dynamic ${LIBRARY} OUTPUT_VARIABLE tags COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCH "soname: \\[([^]]*)" soname "${tags}")
expect("The soname" "${CMAKE_MATCH_1}" libweft.so.0)
string(REGEX MATCH NODELETE flag "${tags}")
expect("The flag that makes dlclose safe" "${flag}" NODELETE)
