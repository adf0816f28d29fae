# The random-kernel test. docs/testing.md describes it.

weft_sources(sources .)
add_executable(random_kernels ${sources})
target_link_libraries(random_kernels PRIVATE test_support weft)
target_precompile_headers(random_kernels PRIVATE precompiled.h)
if(NOT WIN32)
  set_target_properties(random_kernels PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
endif()
# The interpreter is the one piece of test code that runs for long.
set_source_files_properties(interpreter.cpp memory.cpp values.cpp work_item.cpp PROPERTIES
  COMPILE_OPTIONS -O2 SKIP_PRECOMPILE_HEADERS ON)

# The driver reads its settings once, so each needs a run of its own. Each gets other seeds.
set(first_seed 0)
macro(random_kernels_test name count)
  add_test(NAME random_kernels.${name} COMMAND random_kernels ${first_seed} ${count})
  set_tests_properties(random_kernels.${name} PROPERTIES ENVIRONMENT "${ARGN}")
  math(EXPR first_seed "${first_seed} + 1000")
endmacro()

random_kernels_test(default 240)
foreach(width 2 8 16 32 2x8 4x4)
  random_kernels_test(width${width} 40 WEFT_WIDTH=${width})
endforeach()
# Scalar code has optimisations of its own.
random_kernels_test(width1 120 WEFT_WIDTH=1)
# Few but these have lanes that take turns.
random_kernels_test(width4 90 WEFT_WIDTH=4)
foreach(width 64 128 8x8 4x64)
  random_kernels_test(width${width} 10 WEFT_WIDTH=${width})
endforeach()
# Nothing may be reported, but for the returns before a barrier that some of them make.
random_kernels_test(checked 40 WEFT_CHECK=bounds,races,uninitialized WEFT_CHECK_STOP=1)
# Buffers that are only written count as larger than the caches, so their stores are streamed.
random_kernels_test(streamed 120 WEFT_STREAM_SIZE=64)
# Every launch is cut into slices, each of which runs another of its plans.
random_kernels_test(rotating 40 WEFT_TUNE=rotate)
random_kernels_test(low_effort 80 WEFT_EFFORT=low)
foreach(level ${lower_cpu_levels})
  random_kernels_test(${level} 80 WEFT_CPU=${level})
endforeach()
