# A toolchain file: Clang builds for 64-bit Windows with MinGW-w64's headers and libraries. Weft and
# all that it links are built with it, so they share one C runtime and one model of threads.

set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
set(CMAKE_C_COMPILER clang-22)
set(CMAKE_CXX_COMPILER clang++-22)
foreach(language ASM C CXX)
  set(CMAKE_${language}_COMPILER_TARGET x86_64-w64-mingw32)
endforeach()
set(CMAKE_RC_COMPILER x86_64-w64-mingw32-windres)

# Clang's headers define that function, and those of MinGW-w64 10 would do so again.
set(CMAKE_C_FLAGS_INIT -D__INTRINSIC_DEFINED___cpuidex)
# So that the driver can tell the destructors of statics from other handlers, as on Linux.
set(CMAKE_CXX_FLAGS_INIT "${CMAKE_C_FLAGS_INIT} -fuse-cxa-atexit")
# Nothing needs a DLL of MinGW's, of which the program may have loaded another version.
set(CMAKE_EXE_LINKER_FLAGS_INIT "-fuse-ld=lld -static -pthread")
set(CMAKE_SHARED_LINKER_FLAGS_INIT ${CMAKE_EXE_LINKER_FLAGS_INIT})
set(CMAKE_MODULE_LINKER_FLAGS_INIT ${CMAKE_EXE_LINKER_FLAGS_INIT})

# Where scripts/make-windows-libraries puts them.
set(caches $ENV{XDG_CACHE_HOME})
if(NOT caches)
  set(caches $ENV{HOME}/.cache)
endif()
set(WEFT_WINDOWS_LIBRARIES ${caches}/weft-windows/prefix)
set(CMAKE_FIND_ROOT_PATH ${WEFT_WINDOWS_LIBRARIES} /usr/x86_64-w64-mingw32)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)

set(CMAKE_CROSSCOMPILING_EMULATOR wine)
