# Finds what scripts/make-windows-libraries has built, and the tools that run during the build.

set(libraries ${WEFT_WINDOWS_LIBRARIES}/lib)
if(NOT EXISTS ${libraries}/libsleef.a)
  message(FATAL_ERROR "${libraries} is incomplete: run scripts/make-windows-libraries.")
endif()

set(llvm_tools /usr/lib/llvm-22/bin)
find_program(WEFT_CLANG clang PATHS ${llvm_tools} NO_DEFAULT_PATH REQUIRED)
find_program(WEFT_LLVM_NM llvm-nm PATHS ${llvm_tools} NO_DEFAULT_PATH REQUIRED)

find_package(Threads REQUIRED)
find_package(TBB REQUIRED)
find_package(fmt REQUIRED)
find_package(OpenCL REQUIRED)
set(SLEEF_LIBRARY ${libraries}/libsleef.a)
set(WEFT_SPIRV_TOOLS ${libraries}/libSPIRV-Tools.a)
if(WEFT_BUILD_TESTS)
  find_package(GTest REQUIRED)
endif()

# The script has built only what is needed, and lld takes archives in any order.
file(GLOB llvm_libraries CONFIGURE_DEPENDS ${libraries}/libLLVM*.a ${libraries}/libclang*.a)
add_library(weft_llvm INTERFACE)
target_link_libraries(weft_llvm INTERFACE ${llvm_libraries}
  ${libraries}/libole32.a ${libraries}/libshell32.a uuid version ws2_32)

# Everything gets these in place of MinGW's own.
include_directories(BEFORE SYSTEM ${CMAKE_CURRENT_LIST_DIR}/include)
file(GLOB replacements CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.cpp)
add_library(weft_mingw STATIC ${replacements})
target_include_directories(weft_mingw SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
target_compile_definitions(weft_mingw PRIVATE CL_TARGET_OPENCL_VERSION=300)
link_libraries(weft_mingw ${libraries}/libuniversal.a ntdll synchronization)
