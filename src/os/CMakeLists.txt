weft_layer(weft_os .)
target_link_libraries(weft_os PUBLIC weft_support)
