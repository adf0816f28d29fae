# ThreadSanitizer's operator new would clash with that of failing_allocator.cpp.
if(WEFT_SANITIZE STREQUAL thread)
  target_link_options(api_tests PRIVATE -fno-sanitize-link-c++-runtime)
endif()

# The test of a process that has its own TBB and LLVM.
target_link_libraries(api_tests PRIVATE TBB::tbb)
set_source_files_properties(process_test.cpp TARGET_DIRECTORY api_tests PROPERTIES
  COMPILE_DEFINITIONS WEFT_SHARED_LLVM="${LLVM_LIBRARY_DIR}/libLLVM.so.${LLVM_VERSION_MAJOR}.${LLVM_VERSION_MINOR}")

add_test(NAME library
         COMMAND ${CMAKE_COMMAND} -DLIBRARY=$<TARGET_FILE:weft>
                 -DNM=${WEFT_LLVM_NM} -DREADELF=${CMAKE_READELF}
                 -P ${CMAKE_CURRENT_SOURCE_DIR}/library.cmake)
