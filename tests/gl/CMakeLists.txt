# Sharing with OpenGL, on Mesa's software renderer. The GLX tests get an X server of their own.
# It must not reset between two tests, or the second finds no display.

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(gl_tests ${sources} ../api/linux/failing_allocator.cpp)
target_link_libraries(gl_tests PRIVATE
  test_support weft GTest::gmock_main OpenGL::OpenGL OpenGL::EGL OpenGL::GLX X11::X11)
# ThreadSanitizer's operator new would clash with that of failing_allocator.cpp.
if(WEFT_SANITIZE STREQUAL thread)
  target_link_options(gl_tests PRIVATE -fno-sanitize-link-c++-runtime)
endif()

add_test(NAME gl_tests COMMAND xvfb-run --auto-servernum "--server-args=-screen 0 64x64x24 -noreset"
                               $<TARGET_FILE:gl_tests> --gtest_brief=1)
if(TARGET particles)
  add_test(NAME particles COMMAND particles)
endif()
get_directory_property(tests TESTS)
set_tests_properties(${tests} PROPERTIES ENVIRONMENT
  "LIBGL_ALWAYS_SOFTWARE=1;OCL_ICD_VENDORS=${PROJECT_BINARY_DIR}/vendors;WEFT_CACHE_SIZE=0")
