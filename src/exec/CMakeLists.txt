weft_layer(weft_exec .)
target_link_libraries(weft_exec PUBLIC weft_os PRIVATE TBB::tbb)
