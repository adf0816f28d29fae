weft_layer(weft_spirv .)
target_link_libraries(weft_spirv PUBLIC weft_compiler PRIVATE ${WEFT_SPIRV_TOOLS} weft_llvm)
target_precompile_headers(weft_spirv REUSE_FROM weft_compiler)
