# Finds what Weft is built from, and names the Debian packages of whatever is missing.

# weft_needs(<variable> <package>) notes the package unless the variable says that it was found.
macro(weft_needs variable package)
  if(NOT ${variable})
    list(APPEND missing_packages ${package})
  endif()
endmacro()

macro(weft_needs_header header package)
  string(MAKE_C_IDENTIFIER "WEFT_HEADER_${header}" variable)
  find_path(${variable} ${header})
  mark_as_advanced(${variable})
  weft_needs(${variable} ${package})
endmacro()

set(missing_packages "")

# src/compiler/versions holds what differs between the two releases.
set(WEFT_LLVM_VERSION "" CACHE STRING "22 or 19; by default the newer of those that are installed")
if(NOT WEFT_LLVM_VERSION MATCHES "^(22|19|)$")
  message(FATAL_ERROR "WEFT_LLVM_VERSION is ${WEFT_LLVM_VERSION}, but must be 22 or 19.")
endif()
set(releases 22 19)
if(WEFT_LLVM_VERSION)
  set(releases ${WEFT_LLVM_VERSION})
endif()
foreach(release IN LISTS releases)
  if(NOT LLVM_FOUND)
    find_package(LLVM ${release}.1 QUIET CONFIG HINTS /usr/lib/llvm-${release})
  endif()
endforeach()
if(LLVM_FOUND)
  set(release ${LLVM_VERSION_MAJOR})
else()
  list(GET releases 0 release)
endif()
weft_needs(LLVM_FOUND llvm-${release}-dev)

# These run during the build, so a cross-build takes those of the machine that it runs on.
set(llvm_tools ${LLVM_TOOLS_BINARY_DIR})
if(CMAKE_CROSSCOMPILING OR NOT LLVM_FOUND)
  set(llvm_tools /usr/lib/llvm-${release}/bin)
endif()
find_program(WEFT_CLANG clang PATHS ${llvm_tools} NO_DEFAULT_PATH)
find_program(WEFT_LLD ld.lld PATHS ${llvm_tools} NO_DEFAULT_PATH)
find_program(WEFT_LLVM_NM llvm-nm PATHS ${llvm_tools} NO_DEFAULT_PATH)
weft_needs(WEFT_CLANG clang-${release})
weft_needs(WEFT_LLD lld-${release})
weft_needs(WEFT_LLVM_NM llvm-${release})

find_file(WEFT_CLANG_ARCHIVE libclangBasic.a PATHS ${LLVM_LIBRARY_DIR} NO_DEFAULT_PATH)
weft_needs(WEFT_CLANG_ARCHIVE libclang-${release}-dev)
weft_needs_header(zlib.h zlib1g-dev)
weft_needs_header(zstd.h libzstd-dev)

find_package(Threads REQUIRED)
find_package(TBB QUIET)
weft_needs(TBB_FOUND libtbb-dev)
find_package(fmt QUIET)
weft_needs(fmt_FOUND libfmt-dev)
find_library(SLEEF_LIBRARY sleef)
weft_needs(SLEEF_LIBRARY libsleef-dev)
find_package(SPIRV-Tools QUIET)
weft_needs(SPIRV-Tools_FOUND spirv-tools)
# conda-forge has only the shared library.
set(WEFT_SPIRV_TOOLS SPIRV-Tools-static)
if(WEFT_PORTABLE_ENVIRONMENT)
  set(WEFT_SPIRV_TOOLS SPIRV-Tools)
endif()
weft_needs_header(spirv/unified1/spirv.hpp11 spirv-headers)
find_package(OpenCL QUIET)
weft_needs(OpenCL_INCLUDE_DIR opencl-c-headers)
weft_needs(OpenCL_LIBRARY ocl-icd-opencl-dev)
weft_needs_header(CL/opencl.hpp opencl-clhpp-headers)

# The driver takes only headers from these two. The tests and an example link to them.
find_package(OpenGL QUIET COMPONENTS OpenGL EGL GLX)
weft_needs(OPENGL_INCLUDE_DIR libgl-dev)
weft_needs(OPENGL_opengl_LIBRARY libopengl-dev)
weft_needs(OPENGL_egl_LIBRARY libegl-dev)
weft_needs(OPENGL_glx_LIBRARY libglx-dev)
find_package(X11 QUIET)
weft_needs(X11_FOUND libx11-dev)

if(WEFT_BUILD_TESTS)
  find_package(GTest QUIET)
  weft_needs(GTest_FOUND libgtest-dev)
  weft_needs_header(gmock/gmock.h libgmock-dev)
  find_program(WEFT_FILECHECK FileCheck PATHS ${llvm_tools} ${llvm_tools}/../libexec/llvm
               NO_DEFAULT_PATH)
  weft_needs(WEFT_FILECHECK llvm-${release}-tools)
endif()

if(missing_packages)
  list(JOIN missing_packages " " missing_packages)
  message(FATAL_ERROR "Weft needs these Debian packages, or their like:\n  ${missing_packages}")
endif()
message(STATUS "Using LLVM ${LLVM_PACKAGE_VERSION} from ${LLVM_INSTALL_PREFIX}")

# GCC would take the first lld on the PATH, which may be too old for the driver's options.
add_link_options(-B${llvm_tools})

# Clang and LLVM are linked statically, so that they cannot meet another copy in the process.
# The archives are named by file, because Debian's CMake targets for Clang lead to libLLVM.so.
llvm_map_components_to_libnames(llvm_libraries
  native orcjit passes irreader bitwriter linker demangle option coverage lto extensions
  frontenddriver frontendopenmp frontendhlsl windowsdriver objcarcopts)
set(clang_libraries
  CodeGen Frontend Driver Options Parse Serialization Sema APINotes AnalysisLifetimeSafety Analysis
  Edit ASTMatchers AST Lex Support Basic)
list(TRANSFORM clang_libraries REPLACE "(.+)" "${LLVM_LIBRARY_DIR}/libclang\\1.a")
# Not every release has every one of them.
foreach(archive IN LISTS clang_libraries)
  if(NOT EXISTS ${archive})
    list(REMOVE_ITEM clang_libraries ${archive})
  endif()
endforeach()
list(APPEND llvm_libraries $<TARGET_NAME_IF_EXISTS:LLVMPlugins>)

# Debian's LLVM would bring Polly, of which the driver uses nothing.
set_target_properties(LLVMExtensions PROPERTIES INTERFACE_LINK_LIBRARIES LLVMSupport)

add_library(weft_llvm INTERFACE)
target_include_directories(weft_llvm SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_link_libraries(weft_llvm INTERFACE ${clang_libraries} ${llvm_libraries})
target_link_options(weft_llvm INTERFACE -Wl,--as-needed)
if(WEFT_PORTABLE_ENVIRONMENT)
  # Debian's LLVM would bring this system's Z3, of which the driver uses nothing either.
  get_target_property(support_needs LLVMSupport INTERFACE_LINK_LIBRARIES)
  list(FILTER support_needs EXCLUDE REGEX libz3)
  set_target_properties(LLVMSupport PROPERTIES INTERFACE_LINK_LIBRARIES "${support_needs}")

  add_library(weft_newer_glibc STATIC packaging/portable/newer_glibc.c)
  target_link_libraries(weft_llvm INTERFACE weft_newer_glibc)
endif()
