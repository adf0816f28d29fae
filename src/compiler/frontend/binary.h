// What a build makes, and what it was made from.
#pragma once

#include <string>
#include <vector>

#include "compiler/portable_program.h"

namespace weft {

// The fields of these two, in this order, are part of the format of program binaries.
struct SourceFile {
  std::string name;
  std::string text;
};

// The input of one compilation. Every text has been through decodeSource, unless it is SPIR-V.
struct SourceUnit {
  std::string text;
  std::string options;
  std::vector<SourceFile> embeddedHeaders;
  std::vector<SourceFile> includedFiles;  // What the compilation read from disk, by path.
};

struct Binary {
  cl_program_binary_type type;
  std::vector<SourceUnit> units;
  // Only an executable that has been built, linked or loaded has more than bitcode here.
  PortableProgram code;
};

}  // namespace weft
