# What only Windows has. The graphics tests need a display, which scripts/test-platform gives.

weft_test_program(windows_tests . weft weft_os d3d9 d3d10 d3d11 dxgi opengl32)
target_link_libraries(kernel_tests PRIVATE quadmath)
add_dependencies(windows_tests weft-command)
