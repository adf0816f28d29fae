# A target for each parser of Weft's own. ctest replays its seeds; docs/testing.md says how to fuzz.

add_library(fuzz_replay OBJECT replay.cpp)

# fuzz_target(<name> <source>...) takes the files of src/ that the target needs. It compiles them
# again, so that libFuzzer needs no instrumented build of the driver.
function(fuzz_target name)
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/src/ OUTPUT_VARIABLE parsers)
  set(target fuzz_${name})
  add_executable(${target} ${name}.cpp)
  target_link_libraries(${target} PRIVATE weft_os)
  if(WEFT_FUZZ)
    set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
    target_sources(${target} PRIVATE ${parsers})
    target_compile_options(${target} PRIVATE ${sanitizers} -O1 -g1)
    target_link_options(${target} PRIVATE ${sanitizers})
  else()
    target_link_libraries(${target} PRIVATE fuzz_replay weft_frontend)
  endif()
  target_link_libraries(${target} PRIVATE weft_llvm)
  file(GLOB seeds CONFIGURE_DEPENDS seeds/${name}/*)
  add_test(NAME ${target} COMMAND ${target} ${seeds})
endfunction()

set(checksums os/linux/build_id.cpp compiler/cache/digest.cpp)
fuzz_target(build_options compiler/frontend/options.cpp compiler/frontend/source_text.cpp)
fuzz_target(cache_entries
  compiler/cache/cache_folder.cpp compiler/cache/disk_cache.cpp ${checksums})
fuzz_target(printf_formats support/kernel_printf.cpp)
fuzz_target(program_binaries compiler/frontend/container.cpp ${checksums})

file(GLOB lowering CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/src
  ${PROJECT_SOURCE_DIR}/src/compiler/spirv/*.cpp)
fuzz_target(spirv_modules ${lowering})
target_link_libraries(fuzz_spirv_modules PRIVATE weft_compiler ${WEFT_SPIRV_TOOLS})
if(WEFT_FUZZ)
  target_precompile_headers(fuzz_spirv_modules PRIVATE
    ${PROJECT_SOURCE_DIR}/src/compiler/precompiled.h)
endif()
