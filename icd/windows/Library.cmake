# weft.dll, which exports its entry points and nothing else.

set_target_properties(weft PROPERTIES PREFIX "")

# A list of exports cannot have patterns, so it is made from the objects.
set(exports ${CMAKE_CURRENT_BINARY_DIR}/exports.def)
add_custom_command(TARGET weft PRE_LINK
  COMMAND ${CMAKE_COMMAND} -DNM=${WEFT_LLVM_NM} -DOUTPUT=${exports}
          "-DOBJECTS=$<TARGET_OBJECTS:weft>;$<TARGET_OBJECTS:weft_api>"
          -P ${CMAKE_CURRENT_LIST_DIR}/list_exports.cmake
  VERBATIM)
target_link_options(weft PRIVATE ${exports})

# Wine maps a file whose sections start at pages, and reads any other whole.
target_link_options(weft PRIVATE LINKER:--file-alignment=4096)
# LLVM names a few functions of these, which would bring the whole user interface into the process.
target_link_options(weft PRIVATE LINKER:--delayload=shell32.dll LINKER:--delayload=ole32.dll)
