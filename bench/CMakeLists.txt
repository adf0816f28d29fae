# The yardstick builds its own runner. This one is for profiling single cases.
add_executable(yardstick-runner runner.cpp)
target_link_libraries(yardstick-runner PRIVATE OpenCL::OpenCL)

if(NOT CMAKE_CROSSCOMPILING)
  add_executable(native-peak native_peak.cpp)
  target_compile_options(native-peak PRIVATE -march=native -O2 -ffp-contract=fast)
  target_link_libraries(native-peak PRIVATE Threads::Threads)
endif()

add_executable(replay replay.cpp)
target_link_libraries(replay PRIVATE OpenCL::OpenCL weft_opencl_headers)
