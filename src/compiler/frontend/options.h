// The options of clBuildProgram, clCompileProgram and clLinkProgram.
#pragma once

#include <CL/cl.h>

#include <string>
#include <string_view>
#include <vector>

namespace weft {

struct CompileOptions {
  unsigned languageVersion = 120;  // As in __OPENCL_C_VERSION__.
  unsigned cxxVersion = 0;         // As in __OPENCL_CPP_VERSION__, or zero for OpenCL C.
  bool keepsArgumentInfo = false;
  bool requiresUniformGroups = false;
  bool assumesStrictAliasing = false;
  bool warningsAreErrors = false;
  bool keepsLines = false;
  bool isForDebugger = false;
  std::string macros;  // The -D and -U options, as directives.
  std::vector<std::string> includeFolders;
  std::vector<std::string> clangFlags;  // Options that Clang takes as they are.
};

struct LinkOptions {
  bool createsLibrary = false;
};

// Fails with `invalidCode`.
CompileOptions parseCompileOptions(std::string_view text, cl_int invalidCode);

// Fails with CL_INVALID_LINKER_OPTIONS.
LinkOptions parseLinkOptions(std::string_view text);

}  // namespace weft
