# What only Windows has. The graphics tests need a display, which scripts/test-platform gives.

weft_test_program(windows_tests . weft weft_os d3d9 d3d10 d3d11 dxgi opengl32)
add_dependencies(windows_tests weft-command)

# These test what only Linux has, or need fork or its limits.
function(leave_out target folder)
  list(TRANSFORM ARGN REPLACE "(.+)" "${PROJECT_SOURCE_DIR}/tests/${folder}/\\1.cpp")
  set_source_files_properties(${ARGN} TARGET_DIRECTORY ${target} PROPERTIES HEADER_FILE_ONLY ON)
endfunction()
leave_out(unit_tests unit cgroup_test disk_cache_test)
leave_out(api_tests api
  compiler_process_test device_settings_test failing_allocator fork_test limits_test
  managed_dispatch_test openmp_test out_of_memory_test process_test same_bits_test tuning_test)
