# The application that the command and gdb are tried on.
add_executable(launch launch/launch.cpp)
target_link_libraries(launch PRIVATE test_support OpenCL::OpenCL Threads::Threads)

weft_test_program(tool_tests . weft)
add_dependencies(tool_tests launch weft-command)
set_property(SOURCE shell.cpp PROPERTY COMPILE_DEFINITIONS
  WEFT_BUILD_DIR="${PROJECT_BINARY_DIR}" WEFT_CMAKE="${CMAKE_COMMAND}"
  WEFT_CPACK="${CMAKE_CPACK_COMMAND}" WEFT_CLANG="$<$<BOOL:${WEFT_SPIRV_CLANG}>:${WEFT_SPIRV_CLANG}>")
