# The headers of OpenCL: Clang's for kernels, and Khronos's for the host.

execute_process(COMMAND ${WEFT_CLANG} -print-file-name=include OUTPUT_VARIABLE WEFT_CLANG_HEADERS
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)

add_library(weft_opencl_headers INTERFACE)
target_include_directories(weft_opencl_headers SYSTEM INTERFACE ${OpenCL_INCLUDE_DIRS})
target_include_directories(weft_opencl_headers INTERFACE ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(weft_opencl_headers INTERFACE CL_TARGET_OPENCL_VERSION=300)
# Current headers declare command buffers only on request.
target_compile_definitions(weft_opencl_headers INTERFACE CL_ENABLE_BETA_EXTENSIONS)
foreach(version 1_0 1_1 1_2 2_0 2_1 2_2)
  target_compile_definitions(weft_opencl_headers INTERFACE CL_USE_DEPRECATED_OPENCL_${version}_APIS)
endforeach()
