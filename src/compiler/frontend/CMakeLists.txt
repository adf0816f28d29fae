include(Embed)
weft_embed(weft_kernel_headers kernelHeaders
  ${WEFT_CLANG_HEADERS}/opencl-c-base.h
  ${PROJECT_SOURCE_DIR}/kernels-runtime/include/weft_extra.h
  ${PROJECT_SOURCE_DIR}/kernels-runtime/include/weft_generic.h
  ${PROJECT_SOURCE_DIR}/kernels-runtime/include/weft_rare.h)

weft_layer(weft_frontend .)
target_link_libraries(weft_frontend PUBLIC weft_compiler PRIVATE weft_spirv weft_kernel_headers weft_llvm)
target_precompile_headers(weft_frontend REUSE_FROM weft_compiler)
