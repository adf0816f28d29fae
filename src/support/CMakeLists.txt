weft_layer(weft_support .)
target_link_libraries(weft_support PUBLIC weft_opencl_headers fmt::fmt Threads::Threads)
target_compile_definitions(weft_support PUBLIC WEFT_VERSION="${PROJECT_VERSION}")
