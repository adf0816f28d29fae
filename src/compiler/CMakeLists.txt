weft_layer(weft_compiler . analysis builtins cache checks inspect jit optimize passes vectorize)
target_link_libraries(weft_compiler
  PUBLIC weft_support PRIVATE weft_llvm ${SLEEF_LIBRARY} weft_builtins)
target_precompile_headers(weft_compiler PRIVATE precompiled.h)
add_subdirectory(spirv)
add_subdirectory(frontend)
