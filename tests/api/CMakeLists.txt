# ThreadSanitizer's operator new would clash with that of failing_allocator.cpp.
if(WEFT_SANITIZE STREQUAL thread)
  target_link_options(api_tests PRIVATE -fno-sanitize-link-c++-runtime)
endif()

# The test of a process that has its own TBB and LLVM.
target_link_libraries(api_tests PRIVATE TBB::tbb)
set_source_files_properties(linux/process_test.cpp TARGET_DIRECTORY api_tests PROPERTIES
  COMPILE_DEFINITIONS WEFT_SHARED_LLVM="${LLVM_LIBRARY_DIR}/libLLVM.so.${LLVM_VERSION_MAJOR}.${LLVM_VERSION_MINOR}")

add_library(mock_loader MODULE mock_loader/mock_loader.cpp)
target_link_libraries(mock_loader PRIVATE weft_opencl_headers)
add_dependencies(api_tests mock_loader)
set_source_files_properties(linux/managed_dispatch_test.cpp TARGET_DIRECTORY api_tests PROPERTIES
  COMPILE_DEFINITIONS WEFT_MOCK_LOADER="$<TARGET_FILE:mock_loader>")

add_test(NAME library
         COMMAND ${CMAKE_COMMAND} -DLIBRARY=$<TARGET_FILE:weft>
                 -DNM=${WEFT_LLVM_NM} -DREADELF=${CMAKE_READELF}
                 -P ${CMAKE_CURRENT_SOURCE_DIR}/library.cmake)
