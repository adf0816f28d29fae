# The test programs. docs/testing.md says what belongs in each.

# Test code is not optimised: it spends its time in the compiler, not in running.
add_compile_options(-O0)

# Every GoogleTest program has these flags, so that one precompiled header serves them all.
add_library(test_flags INTERFACE)
target_include_directories(test_flags INTERFACE . ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(test_flags INTERFACE weft_opencl_headers GTest::gmock fmt::fmt)
target_compile_definitions(test_flags INTERFACE WEFT_TESTS_DIR="${CMAKE_CURRENT_SOURCE_DIR}")

weft_sources(support_sources support)
add_library(test_support STATIC ${support_sources})
target_link_libraries(test_support PUBLIC test_flags)
target_precompile_headers(test_support PRIVATE support/precompiled.h)

# weft_test_program(<target> <folder> <library>...) makes a GoogleTest program of a folder.
function(weft_test_program target folder)
  weft_sources(sources ${folder})
  add_executable(${target} ${sources})
  target_link_libraries(${target} PRIVATE test_support ${ARGN} GTest::gmock_main)
  target_precompile_headers(${target} REUSE_FROM test_support)
  # The header was precompiled as library code, and Clang wants the same of its users.
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE OFF)
  target_compile_options(${target} PRIVATE $<$<PLATFORM_ID:Linux>:-fPIC>)
  add_test(NAME ${target} COMMAND ${target} --gtest_brief=1)
endfunction()

# The levels of WEFT_CPU below the host's own.
set(lower_cpu_levels)
if(NOT CMAKE_CROSSCOMPILING OR WIN32)  # Wine runs on this processor.
  file(STRINGS /proc/cpuinfo cpu_flags REGEX "^flags" LIMIT_COUNT 1)
endif()
if(cpu_flags MATCHES " avx2")
  list(APPEND lower_cpu_levels sse4.2)
endif()
if(cpu_flags MATCHES " avx512vl")
  list(APPEND lower_cpu_levels avx2)
endif()

# Debian's Clang 19 cannot write SPIR-V. Without one that can, the tests that need it are skipped.
function(weft_writes_spirv result clang)
  execute_process(COMMAND ${clang} -print-targets OUTPUT_VARIABLE targets)
  if(NOT targets MATCHES spirv64)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()
find_program(WEFT_SPIRV_CLANG NAMES ${WEFT_CLANG} clang-22 VALIDATOR weft_writes_spirv)

weft_test_program(unit_tests unit weft_frontend weft_compiler weft_exec weft_support weft_llvm
  TBB::tbb)
weft_test_program(api_tests api weft weft_os)
weft_test_program(check_tests checks weft ${WEFT_SPIRV_TOOLS})
target_sources(check_tests PRIVATE spirv/assembler.cpp)
# Such a packet has more lanes than one call of the driver takes.
add_test(NAME check_tests.width4x64 COMMAND check_tests --gtest_filter=*LateRow*)
set_tests_properties(check_tests.width4x64 PROPERTIES ENVIRONMENT WEFT_WIDTH=4x64)

weft_test_program(kernel_tests kernels weft)
foreach(level ${lower_cpu_levels})
  add_test(NAME kernel_tests.${level} COMMAND kernel_tests --gtest_brief=1)
  set_tests_properties(kernel_tests.${level} PROPERTIES ENVIRONMENT WEFT_CPU=${level})
endforeach()
add_test(NAME kernel_tests.width8 COMMAND kernel_tests --gtest_brief=1 --gtest_filter=Vectorizer.*)
set_tests_properties(kernel_tests.width8 PROPERTIES ENVIRONMENT WEFT_WIDTH=8)

add_subdirectory(random)
add_subdirectory(spirv)
if(WIN32)
  add_subdirectory(windows)
  return()
endif()

# It replaces functions of the C library, as a sanitizer does.
if(NOT WEFT_SANITIZE)
  weft_test_program(machine_tests machine weft ${CMAKE_DL_LIBS})
endif()

weft_test_program(loader_tests loader OpenCL::OpenCL)
add_dependencies(loader_tests weft)
target_compile_definitions(loader_tests PRIVATE WEFT_LIBRARY="$<TARGET_FILE:weft>")
add_test(NAME mandelbrot COMMAND mandelbrot)
set_tests_properties(loader_tests mandelbrot PROPERTIES
  ENVIRONMENT "OCL_ICD_VENDORS=${PROJECT_BINARY_DIR}/vendors;WEFT_CACHE_SIZE=0")

add_subdirectory(api)
add_subdirectory(builtins)
add_subdirectory(fuzz)
add_subdirectory(gl)
add_subdirectory(mpi)
add_subdirectory(soak)
add_subdirectory(tools)
# They pin the code for x86-64.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  add_subdirectory(passes)
endif()
