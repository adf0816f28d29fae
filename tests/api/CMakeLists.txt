add_test(NAME library
         COMMAND ${CMAKE_COMMAND} -DBUILD=${PROJECT_BINARY_DIR} -DLIBRARY=$<TARGET_FILE:weft>
                 -DNM=${WEFT_LLVM_NM} -DREADELF=${CMAKE_READELF}
                 -P ${CMAKE_CURRENT_SOURCE_DIR}/library.cmake)
