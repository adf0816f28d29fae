weft_test_program(spirv_tests . weft ${WEFT_SPIRV_TOOLS})
set_source_files_properties(compiled_test.cpp PROPERTIES
  COMPILE_DEFINITIONS WEFT_MODULES_DIR="$<$<BOOL:${WEFT_SPIRV_CLANG}>:${CMAKE_CURRENT_BINARY_DIR}>")

if(WEFT_SPIRV_CLANG)
  foreach(level -O0 -O2)
    add_custom_command(OUTPUT tour${level}.spv
      COMMAND ${WEFT_SPIRV_CLANG} --target=spirv64 -cl-std=CL3.0 ${level} -c
              ${CMAKE_CURRENT_SOURCE_DIR}/programs/tour.cl -o tour${level}.spv
      DEPENDS programs/tour.cl)
  endforeach()
  add_custom_target(spirv_modules DEPENDS tour-O0.spv tour-O2.spv)
  add_dependencies(spirv_tests spirv_modules)
endif()
