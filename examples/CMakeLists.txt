# Ordinary OpenCL programs, which reach the driver through the ICD loader.

add_executable(mandelbrot mandelbrot.cpp)
target_link_libraries(mandelbrot PRIVATE OpenCL::OpenCL)
# The host's picture must be rounded exactly as the kernel's is.
target_compile_options(mandelbrot PRIVATE -ffp-contract=off)

# conda-forge's opencl.hpp does not compile as C++20, which the other examples need.
if(WEFT_PORTABLE_ENVIRONMENT)
  set_target_properties(mandelbrot PROPERTIES CXX_STANDARD 17)
  return()
endif()

if(TARGET OpenGL::EGL)
  add_executable(particles particles.cpp)
  target_link_libraries(particles PRIVATE OpenCL::OpenCL OpenGL::OpenGL OpenGL::EGL)
endif()

# MPI is for this example alone. Its compiler wrapper would name the libraries of the build machine.
if(NOT CMAKE_CROSSCOMPILING)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI QUIET COMPONENTS CXX)
endif()
if(MPI_CXX_FOUND)
  add_executable(heat heat.cpp)
  target_link_libraries(heat PRIVATE OpenCL::OpenCL MPI::MPI_CXX)
else()
  message(STATUS "The example heat and its test are left out: they need libopenmpi-dev")
endif()
