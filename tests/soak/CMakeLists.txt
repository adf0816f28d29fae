# The soak test. docs/testing.md describes it.

add_executable(soak_test soak.cpp chores.cpp)
target_link_libraries(soak_test PRIVATE test_support weft)
set_target_properties(soak_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
add_test(NAME soak_test COMMAND soak_test 5)
