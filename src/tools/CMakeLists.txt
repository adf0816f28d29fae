add_executable(weft-opt weft_opt.cpp)
target_link_libraries(weft-opt PRIVATE weft_frontend weft_spirv weft_llvm)
set_target_properties(weft-opt PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
