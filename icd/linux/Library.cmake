# libweft.so.0, and the file through which loaders find it.

# Programs see only the OpenCL API, so no release changes this number.
set_target_properties(weft PROPERTIES SOVERSION 0)

# The driver is a guest. It shows no symbol of LLVM, calls its own entry points and not a loader's,
# and stays mapped after dlclose, since its threads may still be running.
set(exports ${CMAKE_CURRENT_LIST_DIR}/exports.map)
target_link_options(weft PRIVATE
  LINKER:--version-script=${exports} LINKER:-Bsymbolic LINKER:-z,nodelete)
# A sanitizer's symbols come from the program.
if(NOT WEFT_SANITIZE)
  target_link_options(weft PRIVATE LINKER:-z,defs)
endif()

# For exit_handlers.cpp, watched_malloc.cpp and watched_locks.cpp.
foreach(symbol atexit malloc realloc
               __cxa_guard_acquire __cxa_guard_release __cxa_guard_abort pthread_once
               pthread_mutex_lock pthread_mutex_trylock pthread_mutex_unlock
               pthread_rwlock_rdlock pthread_rwlock_wrlock pthread_rwlock_unlock)
  target_link_options(weft PRIVATE LINKER:--wrap=${symbol})
endforeach()

# Every process that lists OpenCL platforms loads the driver, so loading does as little as it can.
set(script ${CMAKE_CURRENT_LIST_DIR}/late_constructors.ld)
target_link_options(weft PRIVATE LINKER:-T,${script})
# Packed relocations need glibc 2.36.
if(NOT WEFT_PORTABLE_ENVIRONMENT)
  target_link_options(weft PRIVATE LINKER:-z,pack-relative-relocs)
endif()
set_target_properties(weft PROPERTIES LINK_DEPENDS "${exports};${script}")

# OCL_ICD_VENDORS=<build folder>/vendors selects the driver without installing it.
file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/vendors/weft.icd CONTENT "$<TARGET_FILE:weft>\n")
