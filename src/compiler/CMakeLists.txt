weft_layer(weft_compiler . analysis builtins cache emit/entry emit/memory emit/regions emit/widen
  instrument ir lower optimize pipeline plan plan/machines target variants)
target_link_libraries(weft_compiler
  PUBLIC weft_os PRIVATE weft_llvm ${SLEEF_LIBRARY} weft_builtins)
target_precompile_headers(weft_compiler PRIVATE precompiled.h)
add_subdirectory(spirv)
add_subdirectory(frontend)
