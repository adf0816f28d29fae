weft_layer(weft_runtime checks children commands gl host_checks images launch memory objects reports
  scheduling sharing)
target_link_libraries(weft_runtime PUBLIC weft_os weft_compiler weft_exec weft_frontend weft_spirv)
target_precompile_headers(weft_runtime PRIVATE precompiled.h)
