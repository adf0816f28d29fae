weft_layer(weft_cli cli)
target_link_libraries(weft_cli PUBLIC weft_os)

# What both tools need to compile a file.
weft_layer(weft_offline offline)
target_link_libraries(weft_offline PUBLIC weft_cli weft_frontend weft_spirv weft_llvm)
target_precompile_headers(weft_offline REUSE_FROM weft_compiler)

add_executable(weft-opt weft_opt.cpp)
target_link_libraries(weft-opt PRIVATE weft_offline)

# The command's share of the driver.
weft_layer(weft_services services)
target_link_libraries(weft_services PUBLIC weft_runtime PRIVATE weft_offline)

# The target `weft` is the library.
weft_sources(sources command)
add_executable(weft-command ${sources})
target_link_libraries(weft-command PRIVATE weft_cli weft_runtime ${CMAKE_DL_LIBS})
set_target_properties(weft-command PROPERTIES OUTPUT_NAME weft)
set_property(SOURCE command/driver.cpp PROPERTY COMPILE_DEFINITIONS
  WEFT_LIBRARY_NAME="$<TARGET_FILE_NAME:weft>")
add_dependencies(weft-command weft)

set_target_properties(weft-opt weft-command PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
