# Finds what Weft is built from. scripts/install-packages names the Debian packages.

find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)
find_package(TBB REQUIRED)
find_package(fmt REQUIRED)
find_package(OpenCL REQUIRED)
# The driver takes only headers from these two. The tests and an example link to them.
find_package(OpenGL REQUIRED COMPONENTS OpenGL EGL GLX)
find_package(X11 REQUIRED)
find_package(SPIRV-Tools REQUIRED)
find_package(Threads REQUIRED)
find_library(SLEEF_LIBRARY sleef REQUIRED)

foreach(tool clang llvm-nm FileCheck)
  string(MAKE_C_IDENTIFIER ${tool} name)
  string(TOUPPER WEFT_${name} name)
  find_program(${name} ${tool} PATHS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH REQUIRED)
endforeach()
set(WEFT_CLANG_HEADERS ${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/include)

add_library(weft_opencl_headers INTERFACE)
target_include_directories(weft_opencl_headers SYSTEM INTERFACE ${OpenCL_INCLUDE_DIRS})
target_include_directories(weft_opencl_headers INTERFACE ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(weft_opencl_headers INTERFACE CL_TARGET_OPENCL_VERSION=300)
# Current headers declare command buffers only on request.
target_compile_definitions(weft_opencl_headers INTERFACE CL_ENABLE_BETA_EXTENSIONS)
foreach(version 1_0 1_1 1_2 2_0 2_1 2_2)
  target_compile_definitions(weft_opencl_headers INTERFACE CL_USE_DEPRECATED_OPENCL_${version}_APIS)
endforeach()

# Clang and LLVM are linked statically, so that they cannot meet another copy in the process.
# The archives are named by file, because Debian's CMake targets for Clang lead to libLLVM.so.
llvm_map_components_to_libnames(llvm_libraries
  native orcjit passes irreader bitwriter linker demangle option coverage lto extensions
  frontenddriver frontendopenmp frontendhlsl windowsdriver objcarcopts plugins)
set(clang_libraries
  CodeGen Frontend Driver Options Parse Serialization Sema APINotes AnalysisLifetimeSafety Analysis
  Edit ASTMatchers AST Lex Support Basic)
list(TRANSFORM clang_libraries REPLACE "(.+)" "${LLVM_LIBRARY_DIR}/libclang\\1.a")

add_library(weft_llvm INTERFACE)
target_include_directories(weft_llvm SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_link_libraries(weft_llvm INTERFACE ${clang_libraries} ${llvm_libraries})
target_link_options(weft_llvm INTERFACE -Wl,--as-needed)
