# Ordinary OpenCL programs, which reach the driver through the ICD loader.

add_executable(mandelbrot mandelbrot.cpp)
target_link_libraries(mandelbrot PRIVATE OpenCL::OpenCL)
# The host's picture must be rounded exactly as the kernel's is.
target_compile_options(mandelbrot PRIVATE -ffp-contract=off)

add_executable(particles particles.cpp)
target_link_libraries(particles PRIVATE OpenCL::OpenCL OpenGL::OpenGL OpenGL::EGL)
