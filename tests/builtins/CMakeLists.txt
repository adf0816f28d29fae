weft_test_program(builtin_tests . weft_frontend weft_builtins weft_llvm)
set_source_files_properties(declarations_test.cpp PROPERTIES COMPILE_DEFINITIONS
  "WEFT_CLANG=\"${WEFT_CLANG}\";WEFT_CLANG_HEADERS=\"${WEFT_CLANG_HEADERS}\"")
