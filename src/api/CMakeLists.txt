weft_layer(weft_api .)
target_link_libraries(weft_api PUBLIC weft_runtime)
target_precompile_headers(weft_api PRIVATE ../runtime/precompiled.h)
