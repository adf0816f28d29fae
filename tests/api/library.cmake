# Checks what the library exports, and how it is installed. Needs BUILD, LIBRARY, NM and READELF.

function(expect what actual expected)
  if(NOT actual STREQUAL expected)
    message(FATAL_ERROR "${what} is '${actual}', and should be '${expected}'")
  endif()
endfunction()

execute_process(COMMAND ${NM} --dynamic --defined-only --just-symbol-name ${LIBRARY}
                OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "[^\n]+" symbols "${symbols}")
list(FILTER symbols EXCLUDE REGEX "^cl[A-Z]|^__jit_debug_(descriptor|register_code)$")
expect("What is exported besides entry points and gdb's two symbols" "${symbols}" "")

execute_process(COMMAND ${READELF} --dynamic ${LIBRARY} OUTPUT_VARIABLE tags COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCH NODELETE flag "${tags}")
expect("The flag that makes dlclose safe" "${flag}" NODELETE)

# Installs to a staging folder, where the ICD file has to be in `etc` and name the final path.
set(stage ${BUILD}/tests/stage)
function(check_install prefix etc)
  file(REMOVE_RECURSE ${stage})
  set(ENV{DESTDIR} ${stage})
  execute_process(COMMAND ${CMAKE_COMMAND} --install ${BUILD}/icd --prefix ${prefix}
                  OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
  file(GLOB_RECURSE icd ${stage}/*.icd)
  expect("The ICD file" "${icd}" ${stage}${etc}/OpenCL/vendors/weft.icd)
  file(STRINGS ${icd} named)
  file(GLOB_RECURSE library ${stage}${prefix}/libweft.so)
  expect("The library" "${library}" ${stage}${named})
  file(GLOB header ${stage}${prefix}/include/weft/*)
  expect("The header" "${header}" ${stage}${prefix}/include/weft/cl_newer.h)
  file(REMOVE_RECURSE ${stage})
endfunction()

check_install(/usr /etc)
check_install(/usr/local /etc)
check_install(/opt/weft /opt/weft/etc)
