# The example that runs on several MPI ranks. Open MPI leaks, so no sanitizer is let near it.
if(NOT TARGET heat OR WEFT_SANITIZE)
  return()
endif()

weft_test_program(mpi_tests .)
add_dependencies(mpi_tests heat weft)
set_property(SOURCE heat_test.cpp PROPERTY COMPILE_DEFINITIONS
  WEFT_BUILD_DIR="${PROJECT_BINARY_DIR}" WEFT_MPIRUN="${MPIEXEC_EXECUTABLE}")
