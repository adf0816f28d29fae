# The built-in library. Each OpenCL C file becomes "<name>.bc", its spir64 bitcode, and
# "<name>.names", the sorted names that it defines. Both are embedded in weft_builtins.
include(Embed)

set(options
  --target=spir64 -cl-std=CL3.0 -cl-no-stdinc -Xclang -cl-ext=+all
  -I${CMAKE_CURRENT_SOURCE_DIR}/include -I${PROJECT_SOURCE_DIR}/src
  -O2 -fno-vectorize -fno-slp-vectorize -mllvm -disable-vector-combine
  -ffp-contract=off -cl-fp32-correctly-rounded-divide-sqrt -fno-strict-aliasing
  -fomit-frame-pointer -fno-ident -Xclang -no-emit-llvm-uselists -Xclang -no-enable-noundef-analysis
  -Wall -Wextra -Wno-unused-parameter -Wno-unused-function -Werror)

# Files see Clang's full header. With -fdeclare-opencl-builtins, defining one overload of a
# built-in would hide all the others from the rest of the file.
set(prelude ${CMAKE_CURRENT_BINARY_DIR}/prelude.pch)
add_custom_command(OUTPUT ${prelude}
  COMMAND ${WEFT_CLANG} ${options} -c -Xclang -emit-pch -Xclang -fno-pch-timestamp
          -MD -MF ${prelude}.d -x cl ${CMAKE_CURRENT_SOURCE_DIR}/include/prelude.h -o ${prelude}
  DEPENDS include/prelude.h ${WEFT_CLANG}
  DEPFILE ${prelude}.d
  COMMENT "Precompiling the prelude of the built-in library"
  VERBATIM)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cl)
set(outputs "")
foreach(source IN LISTS sources)
  string(REGEX REPLACE "\\.cl$" "" name ${source})
  string(REPLACE / - name ${name})
  set(stem ${CMAKE_CURRENT_BINARY_DIR}/${name})
  # Elsewhere a cast from floating point is a plain one, and must be in range.
  set(saturation "")
  if(source MATCHES "^conversions/")
    set(saturation -fno-strict-float-cast-overflow)
  endif()
  add_custom_command(OUTPUT ${stem}.bc ${stem}.names
    COMMAND ${WEFT_CLANG} ${options} ${saturation} -include-pch ${prelude} -MD -MF ${stem}.d
            -c -emit-llvm ${CMAKE_CURRENT_SOURCE_DIR}/${source} -o ${stem}.bc
    COMMAND ${WEFT_LLVM_NM} --defined-only --extern-only --just-symbol-name --quiet ${stem}.bc
            > ${stem}.names
    DEPENDS ${source} ${prelude}
    DEPFILE ${stem}.d
    COMMENT "Compiling built-ins: ${source}"
    VERBATIM)
  list(APPEND outputs ${stem}.bc ${stem}.names)
endforeach()

weft_embed(weft_builtins builtinFiles ${outputs})
