# The yardstick builds its own runner. This one is for profiling single cases.
add_executable(yardstick-runner runner.cpp)
target_link_libraries(yardstick-runner PRIVATE OpenCL::OpenCL)

if(WIN32)
  return()
endif()

if(NOT CMAKE_CROSSCOMPILING)
  add_executable(native-peak native_peak.cpp)
  target_compile_options(native-peak PRIVATE -march=native -O2 -ffp-contract=fast)
  target_link_libraries(native-peak PRIVATE Threads::Threads)
endif()

add_executable(replay replay.cpp)
target_link_libraries(replay PRIVATE OpenCL::OpenCL weft_opencl_headers)

# `programs` builds its own copy of this too.
add_library(kerneltime MODULE kerneltime.cpp)
target_link_libraries(kerneltime PRIVATE ${CMAKE_DL_LIBS})
target_include_directories(kerneltime SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
set_target_properties(kerneltime PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_executable(host-calls host_calls.cpp)
target_link_libraries(host-calls PRIVATE OpenCL::OpenCL weft_opencl_headers TBB::tbb)
target_include_directories(host-calls PRIVATE ${PROJECT_SOURCE_DIR}/src)

add_executable(thread-pool thread_pool.cpp)
target_link_libraries(thread-pool PRIVATE weft_exec TBB::tbb)
