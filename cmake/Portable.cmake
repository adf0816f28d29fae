# A toolchain file: builds for glibc 2.28, with what scripts/make-portable-environment installed.

cmake_path(SET WEFT_PORTABLE_ENVIRONMENT NORMALIZE
           ${CMAKE_CURRENT_LIST_DIR}/../build/portable-environment)
if(NOT EXISTS ${WEFT_PORTABLE_ENVIRONMENT})
  message(FATAL_ERROR
          "There is no ${WEFT_PORTABLE_ENVIRONMENT}: run scripts/make-portable-environment.")
endif()

set(CMAKE_C_COMPILER ${WEFT_PORTABLE_ENVIRONMENT}/bin/clang)
set(CMAKE_CXX_COMPILER ${WEFT_PORTABLE_ENVIRONMENT}/bin/clang++)
set(CMAKE_SYSROOT ${WEFT_PORTABLE_ENVIRONMENT}/x86_64-conda-linux-gnu/sysroot)
set(CMAKE_PREFIX_PATH ${WEFT_PORTABLE_ENVIRONMENT})

# Debian 12's LLVM comes first. It is the one that `release` is tested with, and it makes a driver a
# quarter smaller than conda-forge's does. Other systems' need more of a new glibc.
file(READ /etc/os-release host_release)
if(host_release MATCHES bookworm AND EXISTS /usr/lib/llvm-22/lib/libclangBasic.a)
  list(PREPEND CMAKE_PREFIX_PATH /usr/lib/llvm-22)
endif()

# Nothing else of this system is found.
set(CMAKE_FIND_ROOT_PATH ${CMAKE_PREFIX_PATH})
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)

# Old systems' libgcc_s lacks the conversions of half floats, so libgcc.a comes first. Their glibc
# has threads and dlopen in libraries of their own.
set(CMAKE_CXX_STANDARD_LIBRARIES_INIT "-lgcc -lpthread -ldl")
