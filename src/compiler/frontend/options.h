// The options of clBuildProgram, clCompileProgram and clLinkProgram.
#pragma once

#include <CL/cl.h>

#include <string>
#include <string_view>
#include <vector>

namespace weft {

// What both kinds of options say about the log.
struct WarningOptions {
  bool refusesWarnings() const { return warningsAreErrors && !hidesWarnings; }

  bool warningsAreErrors = false;
  bool hidesWarnings = false;
  std::vector<std::string> foreign;  // Options of other vendors' compilers, which have no effect.
};

struct CompileOptions : WarningOptions {
  unsigned languageVersion = 120;  // As in __OPENCL_C_VERSION__.
  unsigned cxxVersion = 0;         // As in __OPENCL_CPP_VERSION__, or zero for OpenCL C.
  bool keepsArgumentInfo = false;
  bool requiresUniformGroups = false;
  bool assumesStrictAliasing = false;
  bool flushesDenormals = false;
  bool keepsLines = false;
  bool isForDebugger = false;
  std::string macros;  // The -D and -U options, as directives.
  std::vector<std::string> includeFolders;
  std::vector<std::string> clangFlags;  // Options that Clang takes as they are.
};

struct LinkOptions : WarningOptions {
  bool createsLibrary = false;
  bool flushesDenormals = false;
};

// For options that were written on Windows, where a backslash in a folder of -I escapes nothing.
// Gives those folders slashes, so that the options mean the same on every system.
std::string withSlashesInFolders(std::string_view text, cl_int invalidCode);

// Fails with `invalidCode`.
CompileOptions parseCompileOptions(std::string_view text, cl_int invalidCode);

// Fails with CL_INVALID_LINKER_OPTIONS.
LinkOptions parseLinkOptions(std::string_view text);

}  // namespace weft
