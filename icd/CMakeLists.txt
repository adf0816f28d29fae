# The library that a loader loads.

weft_sources(sources .)
add_library(weft SHARED ${sources} $<TARGET_OBJECTS:weft_api>)
target_link_libraries(weft PRIVATE weft_runtime weft_services)

# The letter that stands for size_t in a mangled name.
if(WIN32)
  set(size y)
else()
  set(size m)
endif()
target_compile_definitions(weft PRIVATE WEFT_SIZE_LETTER=${size})
# For lasting_statics.cpp and watched_allocations.cpp.
foreach(symbol __cxa_atexit _Znw${size} _Zna${size} _Znw${size}St11align_val_t
               _Znw${size}St11align_val_tRKSt9nothrow_t)
  target_link_options(weft PRIVATE LINKER:--wrap=${symbol})
endforeach()

string(TOLOWER ${CMAKE_SYSTEM_NAME} system)
include(${system}/Library.cmake)
