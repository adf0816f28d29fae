weft_layer(weft_runtime .)
target_link_libraries(weft_runtime PUBLIC weft_support weft_compiler
                      $<TARGET_NAME_IF_EXISTS:weft_exec> $<TARGET_NAME_IF_EXISTS:weft_frontend>)
target_precompile_headers(weft_runtime PRIVATE precompiled.h)
